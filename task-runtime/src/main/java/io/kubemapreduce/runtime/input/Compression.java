package io.kubemapreduce.runtime.input;

import com.github.luben.zstd.ZstdInputStream;
import com.google.common.collect.ImmutableList;
import io.kubemapreduce.runtime.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/** The ways in which an input file may be compressed. Each reads streams that were joined. */
public enum Compression {
  GZIP(".gz", ".gzip"),
  BZIP2(".bz2", ".bzip2"),
  ZSTD(".zst", ".zstd"),
  LZ4(".lz4");

  private final ImmutableList<String> extensions;

  Compression(String... extensions) {
    this.extensions = ImmutableList.copyOf(extensions);
  }

  public static Optional<Compression> of(Location file) {
    String name = file.name().toLowerCase(Locale.ROOT);
    return Stream.of(values())
        .filter(kind -> kind.extensions.stream().anyMatch(name::endsWith))
        .findFirst();
  }

  public InputStream decompress(InputStream compressed) throws IOException {
    return switch (this) {
      case GZIP ->
          GzipCompressorInputStream.builder()
              .setInputStream(compressed)
              .setDecompressConcatenated(true)
              .get();
      case BZIP2 -> new BZip2CompressorInputStream(compressed, true);
      case ZSTD -> new ZstdInputStream(compressed);
      case LZ4 -> new FramedLZ4CompressorInputStream(compressed, true);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
