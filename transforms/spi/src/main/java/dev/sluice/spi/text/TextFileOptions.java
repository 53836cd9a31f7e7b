package dev.sluice.spi.text;

import dev.sluice.schemas.UsageException;
import dev.sluice.spi.option.Option;
import dev.sluice.spi.option.OptionValues;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.List;

/** The file-level options of all text formats, such as encoding and compression. */
public final class TextFileOptions {
  private static final long MAX_RECORD_BYTES_LIMIT = 1L << 30;

  public static final Option<Charset> ENCODING =
      Option.of(
              "encoding",
              "UTF-8",
              TextFileOptions::parseCharset,
              "The character set: any that the JDK supports. On reading, a byte-order mark overrides it.")
          .withAlias("charset");

  public static final Option<String> LINE_SEP =
      Option.of(
          "lineSep",
          null,
          TextFileOptions::parseLineSeparator,
          "The line separator. Unset, LF, CRLF and CR are all read, and LF is written.");

  public static final Option<Integer> MAX_RECORD_BYTES =
      Option.of(
          "maxRecordBytes",
          "64m",
          TextFileOptions::parseRecordSize,
          "A longer record is a bad record, and its dead letter is truncated.");

  public static final Option<Double> SAMPLING_RATIO =
      Option.of(
          "samplingRatio",
          null,
          TextFileOptions::parseRatio,
          "The fraction of the input that inference reads. Unset, all of it up to 1 GiB.");

  public static final Option<TextCodec> COMPRESSION =
      Option.of(
              "compression",
              "none",
              TextCodec::parseName,
              "none, gzip, bzip2, deflate, snappy, lz4, zstd or xz.")
          .withAlias("codec");

  /** Applied when a read is planned, so it is not in {@link #READ}. */
  public static final Option<TextCodec> READ_COMPRESSION =
      Option.of(
          "compression",
          null,
          TextCodec::parseName,
          "The codec of files whose extension names none. Unset, gzip, zstd and xz are detected by their signatures.");

  public static final Option<Integer> COMPRESSION_LEVEL =
      Option.of(
          "compressionLevel",
          null,
          value -> (int) OptionValues.parseLong(value, 1, 9),
          "The compression level of gzip, deflate and xz, from 1 to 9. Unset, it is 6 as in Spark, and 4 for xz.");

  /** The read options of every text format. Inference adds {@link #SAMPLING_RATIO}. */
  public static final List<Option<?>> READ = List.of(ENCODING, LINE_SEP, MAX_RECORD_BYTES);

  /** The write options of every text format. */
  public static final List<Option<?>> WRITE =
      List.of(ENCODING, LINE_SEP, COMPRESSION, COMPRESSION_LEVEL);

  private TextFileOptions() {}

  private static Charset parseCharset(String name) {
    try {
      return Charset.forName(name.strip());
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          "It takes a character set such as UTF-8, UTF-16, windows-1252 or Shift_JIS.", e);
    }
  }

  private static String parseLineSeparator(String value) {
    if (value.isEmpty()) {
      throw new UsageException("It takes at least one character.");
    }
    // Escapes are accepted because literal CR and LF are hard to pass in a shell.
    return value.replace("\\r", "\r").replace("\\n", "\n");
  }

  private static int parseRecordSize(String value) {
    long size = OptionValues.parseByteSize(value);
    if (size > MAX_RECORD_BYTES_LIMIT) {
      throw new UsageException("It takes a size of at most 1g.");
    }
    return (int) size;
  }

  private static double parseRatio(String value) {
    String expected = "It takes a number above 0 and at most 1.";
    try {
      double ratio = new BigDecimal(value.strip()).doubleValue();
      if (ratio <= 0 || ratio > 1) {
        throw new UsageException(expected);
      }
      return ratio;
    } catch (NumberFormatException e) {
      throw new UsageException(expected, e);
    }
  }
}
