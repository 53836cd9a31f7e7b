package dev.sluice.parquet.internal.write;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.encoder.Encoder;
import com.github.luben.zstd.Zstd;
import dev.sluice.parquet.internal.ByteArrays;
import dev.sluice.parquet.internal.ParquetCodec;
import dev.sluice.schemas.batch.ByteSink;
import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.lz4.Lz4HadoopStreams;
import io.airlift.compress.v3.lz4.Lz4JavaCompressor;
import io.airlift.compress.v3.lzo.LzoHadoopStreams;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Compresses pages without Hadoop. A result is valid until the next call. */
final class PageCompressor implements BytesInputCompressor {
  private static final int ZSTD_LEVEL = 3;
  private static final int BROTLI_QUALITY = 4;
  private static final int GZIP_BUFFER_BYTES = 1 << 14;

  private final ParquetCodec codec;
  private @Nullable BytesInput stagedPage;
  private @Nullable ScratchBuffers stagedScratch;
  private @Nullable Compressor lz4Compressor;

  PageCompressor(ParquetCodec codec) {
    this.codec = codec;
  }

  /**
   * Copies the levels in {@code scratch} and {@code values} to the input buffer, so that the caller
   * can release its own before compression.
   */
  BytesInput stagePage(ScratchBuffers scratch, ByteSink values) {
    stagedScratch = scratch;
    ByteSink page = scratch.page;
    page.clear();
    page.write(scratch.levels.bytes(), 0, scratch.levels.size());
    page.write(values.bytes(), 0, values.size());
    stagedPage = BytesInput.from(page.bytes(), 0, page.size());
    return stagedPage;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Only that instance is a view of the input buffer.
  public BytesInput compress(BytesInput bytes) throws IOException {
    ScratchBuffers scratch =
        stagedScratch != null ? stagedScratch : ScratchBuffers.getForCurrentThread();
    ByteSink page = scratch.page;
    ByteSink output = scratch.compressedPage;
    output.clear();
    if (bytes != stagedPage) {
      page.clear();
      bytes.writeAllTo(page);
    }
    stagedPage = null;
    stagedScratch = null;
    ByteSink result =
        switch (codec) {
          case UNCOMPRESSED -> page;
          case SNAPPY -> compressSnappy(page, output);
          case LZ4_RAW -> compressLz4Block(page, output);
          case GZIP ->
              compressWithStream(page, output, new GZIPOutputStream(output, GZIP_BUFFER_BYTES));
          case LZO ->
              compressWithStream(page, output, new LzoHadoopStreams().createOutputStream(output));
          case LZ4 ->
              compressWithStream(page, output, new Lz4HadoopStreams().createOutputStream(output));
          case BROTLI -> compressBrotli(page, output);
          case ZSTD -> compressZstd(page, output);
        };
    BytesInput compressed = BytesInput.from(result.bytes(), 0, result.size());
    scratch.page = ByteArrays.recycleBuffer(page);
    scratch.compressedPage = ByteArrays.recycleBuffer(output);
    return compressed;
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.valueOf(codec.name());
  }

  @Override
  public void release() {}

  private ByteSink compressLz4Block(ByteSink page, ByteSink output) {
    if (lz4Compressor == null) {
      lz4Compressor = new Lz4JavaCompressor();
    }
    byte[] out = output.reserve(lz4Compressor.maxCompressedLength(page.size()));
    output.setSize(lz4Compressor.compress(page.bytes(), 0, page.size(), out, 0, out.length));
    return output;
  }

  private static ByteSink compressSnappy(ByteSink page, ByteSink output) throws IOException {
    byte[] out = output.reserve(Snappy.maxCompressedLength(page.size()));
    output.setSize(Snappy.compress(page.bytes(), 0, page.size(), out, 0));
    return output;
  }

  private static ByteSink compressWithStream(
      ByteSink page, ByteSink output, OutputStream compressing) throws IOException {
    try (compressing) {
      page.drainTo(compressing);
    }
    return output;
  }

  private static ByteSink compressBrotli(ByteSink page, ByteSink output) throws IOException {
    Brotli4jLoader.ensureAvailability();
    output.write(
        Encoder.compress(page.bytes(), 0, page.size(), Encoder.Parameters.create(BROTLI_QUALITY)));
    return output;
  }

  private static ByteSink compressZstd(ByteSink page, ByteSink output) {
    byte[] out = output.reserve(Math.toIntExact(Zstd.compressBound(page.size())));
    output.setSize(
        (int) Zstd.compressByteArray(out, 0, out.length, page.bytes(), 0, page.size(), ZSTD_LEVEL));
    return output;
  }
}
