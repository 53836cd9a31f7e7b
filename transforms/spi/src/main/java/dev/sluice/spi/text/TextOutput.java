package dev.sluice.spi.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.SluiceException;
import dev.sluice.schemas.UsageException;
import dev.sluice.schemas.internal.Messages;
import dev.sluice.spi.option.Options;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import org.apache.commons.io.output.WriterOutputStream;

/**
 * The compression, encoding and line separator of an output text file.
 *
 * @param level the compression level of gzip, deflate and xz
 * @param encoding the name of a character set
 */
public record TextOutput(TextCodec codec, int level, String encoding, String lineSep)
    implements Serializable {
  /** Spark's level. Level 5 makes some files over 10% larger, and level 4 over 20%. */
  private static final int DEFAULT_DEFLATE_LEVEL = 6;

  /** Level 6 needs twice the memory for each open file. */
  private static final int DEFAULT_XZ_LEVEL = 4;

  /** From the options in {@link TextFileOptions#WRITE}. */
  public static TextOutput of(Options options) {
    Charset charset = options.get(TextFileOptions.ENCODING);
    if (!charset.canEncode()) {
      throw new UsageException("The encoding " + charset + " can be read, but not written.");
    }
    TextCodec codec = options.get(TextFileOptions.COMPRESSION);
    if (options.isSet(TextFileOptions.COMPRESSION_LEVEL)
        && codec != TextCodec.GZIP
        && codec != TextCodec.DEFLATE
        && codec != TextCodec.XZ) {
      throw new UsageException("compressionLevel needs a compression of gzip, deflate or xz.");
    }
    return new TextOutput(
        codec,
        options
            .find(TextFileOptions.COMPRESSION_LEVEL)
            .orElse(codec == TextCodec.XZ ? DEFAULT_XZ_LEVEL : DEFAULT_DEFLATE_LEVEL),
        charset.name(),
        options.find(TextFileOptions.LINE_SEP).orElse("\n"));
  }

  /** {@code .csv.gz} for {@code .csv}. */
  public String buildExtension(String formatExtension) {
    return formatExtension + codec.getExtension();
  }

  /**
   * Returns a stream that accepts UTF-8 and is most efficient with large writes. Closing it
   * finishes the file's content and leaves {@code out} open. An unmappable character is an error,
   * and is never replaced.
   */
  public OutputStream open(OutputStream out) throws IOException {
    OutputStream compressed = new MultiMemberOutputStream(codec, level, out);
    Charset charset = Charset.forName(encoding);
    return charset.equals(UTF_8) ? compressed : StrictWriter.createUtf8Stream(compressed, charset);
  }

  private static final class StrictWriter extends OutputStreamWriter {
    private final Charset charset;

    private StrictWriter(OutputStream out, Charset charset) {
      super(out, charset.newEncoder());
      this.charset = charset;
    }

    static OutputStream createUtf8Stream(OutputStream out, Charset charset) throws IOException {
      return WriterOutputStream.builder()
          .setWriter(new StrictWriter(out, charset))
          .setCharsetDecoder(UTF_8.newDecoder())
          .get();
    }

    @Override
    public void write(char[] chars, int offset, int length) throws IOException {
      try {
        super.write(chars, offset, length);
      } catch (CharacterCodingException e) {
        CharsetEncoder encoder = charset.newEncoder();
        String unmappable =
            new String(chars, offset, length)
                .codePoints()
                .mapToObj(Character::toString)
                .filter(character -> !encoder.canEncode(character))
                .findFirst()
                .orElse("");
        throw new SluiceException(
            Messages.quote(unmappable)
                + " cannot be written in "
                + charset
                + ". Set encoding to UTF-8.",
            e);
      }
    }
  }
}
