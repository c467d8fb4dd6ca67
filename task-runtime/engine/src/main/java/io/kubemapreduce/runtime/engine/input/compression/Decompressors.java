package io.kubemapreduce.runtime.engine.input.compression;

import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.snappy.SnappyFramedInputStream;
import io.kubemapreduce.runtime.engine.input.stream.Head;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.brotli.BrotliCompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.lzma.LZMACompressorInputStream;
import org.apache.commons.compress.compressors.lzma.LZMAUtils;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZUtils;
import org.apache.commons.compress.compressors.z.ZCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;

/** The libraries behind each {@link Compression}, apart so that plain text never loads them. */
final class Decompressors {
  /** Follows "BZh" and a digit: the mark of a block, or of the end of an empty stream. */
  private static final String BZIP2_BLOCK = "1AY&SY";

  private static final String BZIP2_END = "\27rE8P\220";

  private Decompressors() {}

  static boolean hasSignature(Compression kind, Head head) {
    byte[] bytes = head.bytes();
    return switch (kind) {
      case GZIP -> GzipCompressorInputStream.matches(bytes, bytes.length);
      case BZIP2 ->
          BZip2CompressorInputStream.matches(bytes, bytes.length)
              && (head.has(4, BZIP2_BLOCK) || head.has(4, BZIP2_END));
      case ZSTD -> ZstdUtils.matches(bytes, bytes.length);
      case XZ -> XZUtils.matches(bytes, bytes.length);
      case LZMA -> LZMAUtils.matches(bytes, bytes.length);
      case LZ4 ->
          FramedLZ4CompressorInputStream.matches(bytes, bytes.length) || isSkippableFrame(head);
      case SNAPPY -> FramedSnappyCompressorInputStream.matches(bytes, bytes.length);
      case LZO -> head.has(0, LzopStream.SIGNATURE);
      case LZW -> ZCompressorInputStream.matches(bytes, bytes.length);
      case ZLIB, BROTLI -> false; // Text can start as they do.
    };
  }

  /** Takes a stream that supports marks. Hadoop's block formats have no signature. */
  static InputStream open(Compression kind, InputStream in) throws IOException {
    Head head = Head.ofMarkable(in);
    boolean hasSignature = hasSignature(kind, head);
    return switch (kind) {
      case GZIP -> new JoinedStreams(in, GzipMember::open);
      case BZIP2 -> new JoinedStreams(in, BZip2CompressorInputStream::new);
      case ZSTD -> ZstdStream.open(in, head);
      case XZ ->
          XZCompressorInputStream.builder()
              .setInputStream(in)
              .setDecompressConcatenated(true)
              .setMemoryLimitKiB(maxDictionaryKib())
              .get();
      case LZMA -> new JoinedStreams(in, Decompressors::openLzma);
      case LZ4 ->
          hasSignature
              ? new FramedLZ4CompressorInputStream(in, true)
              : new HadoopBlockStream(in, new Lz4Decompressor());
      case SNAPPY ->
          hasSignature
              ? new SnappyFramedInputStream(in)
              : new HadoopBlockStream(in, new SnappyDecompressor());
      case LZO ->
          hasSignature
              ? new JoinedStreams(in, LzopStream::new)
              : new HadoopBlockStream(in, new LzoDecompressor());
      case ZLIB -> new JoinedStreams(in, ZlibStream::new);
      case BROTLI -> JoinedStreams.onlyOne(in, BrotliCompressorInputStream::new);
      case LZW -> new ZCompressorInputStream(in, maxDictionaryKib());
    };
  }

  /** Zstandard and LZ4 share this kind of frame, and parallel compressors begin with one. */
  private static boolean isSkippableFrame(Head head) {
    return head.has(1, "*M\30");
  }

  private static InputStream openLzma(InputStream in) throws IOException {
    // Any other bytes would be taken for a huge dictionary.
    if (!Head.ofMarkable(in).has(1, "\0")) {
      throw new IOException("it has no lzma header");
    }
    return LZMACompressorInputStream.builder()
        .setInputStream(in)
        .setMemoryLimitKiB(maxDictionaryKib())
        .get();
  }

  private static int maxDictionaryKib() {
    return (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 2 / 1024);
  }
}
