package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.MalformedException.require;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.Decompressor;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.kubemapreduce.runtime.engine.input.compression.Compression;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.apache.parquet.format.CompressionCodec;

/** Decompresses pages. It works in memory, so whatever fails is the page's fault. */
final class Codecs {
  private Codecs() {}

  /** Fills the start of an array with a page that must have exactly {@code size} bytes. */
  static void decompress(CompressionCodec codec, PageBytes page, byte[] out, int size) {
    long found;
    try {
      found =
          switch (codec) {
            case SNAPPY -> block(new SnappyDecompressor(), page, out, 0, size);
            case ZSTD ->
                Zstd.decompressByteArray(
                    out, 0, size, page.array(), page.position(), page.remaining());
            case LZ4_RAW -> block(new Lz4Decompressor(), page, out, 0, size);
            case LZ4 -> anyLz4(page, out, size);
            case GZIP -> stream(Compression.GZIP, page, out, size);
            case BROTLI -> stream(Compression.BROTLI, page, out, size);
            case LZO -> hadoopBlocks(new LzoDecompressor(), page, out, size);
            case UNCOMPRESSED -> throw new IllegalArgumentException("the page is not compressed");
          };
    } catch (IOException | RuntimeException e) {
      throw new MalformedException(
          "a page is not valid " + codec.name().toLowerCase(Locale.ROOT), e);
    }
    require(found == size, "a page is not of the size that its header says");
  }

  private static int block(Decompressor codec, PageBytes in, byte[] out, int start, int end) {
    return codec.decompress(in.array(), in.position(), in.remaining(), out, start, end - start);
  }

  /** Early versions of Arrow wrote raw blocks under the name of Hadoop's. */
  private static int anyLz4(PageBytes page, byte[] out, int size) {
    try {
      return hadoopBlocks(new Lz4Decompressor(), page.copy(), out, size);
    } catch (MalformedException | MalformedInputException notHadoops) {
      return block(new Lz4Decompressor(), page, out, 0, size);
    }
  }

  /** The length of some content, then that content as blocks that each follow their own length. */
  private static int hadoopBlocks(Decompressor codec, PageBytes in, byte[] out, int size) {
    int filled = 0;
    while (in.remaining() > 0) {
      int announced = Integer.reverseBytes(in.readInt());
      require(announced >= 0 && announced <= size - filled, "a block is larger than its page");
      int end = filled + announced;
      while (filled < end) {
        filled += block(codec, in.slice(Integer.reverseBytes(in.readInt())), out, filled, end);
      }
    }
    return filled;
  }

  private static long stream(Compression kind, PageBytes page, byte[] out, int size)
      throws IOException {
    try (InputStream in =
        kind.decompress(
            new ByteArrayInputStream(page.array(), page.position(), page.remaining()))) {
      return in.readNBytes(out, 0, size) + (in.read() < 0 ? 0L : 1L);
    }
  }
}
