package io.kubemapreduce.runtime.engine.input.compression;

import com.google.common.collect.ImmutableList;
import io.kubemapreduce.runtime.engine.input.stream.Head;
import io.kubemapreduce.runtime.model.file.Location;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The ways in which an input file may be compressed. */
public enum Compression {
  GZIP(".gz", ".gzip"),
  BZIP2(".bz2", ".bzip2"),
  ZSTD(".zst", ".zstd"),
  XZ(".xz"),
  LZMA(".lzma"),
  LZ4(".lz4"),
  SNAPPY(".snappy", ".sz"),
  LZO(".lzo", ".lzo_deflate"),
  ZLIB(".deflate", ".zz"),
  BROTLI(".br"),
  LZW(".z");

  private final ImmutableList<String> extensions;

  Compression(String... extensions) {
    this.extensions = ImmutableList.copyOf(extensions);
  }

  /** Returns the compression that a file's name says it has. */
  public static Optional<Compression> of(Location file) {
    return named(file.name());
  }

  public static Optional<Compression> named(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    return Stream.of(values())
        .filter(kind -> kind.extensions.stream().anyMatch(name::endsWith))
        .findFirst();
  }

  /** Returns the compression whose signature a file has, unless it could be text. */
  public static Optional<Compression> shownBy(Head head) {
    return head.isBinary()
        ? Stream.of(values()).filter(kind -> Decompressors.hasSignature(kind, head)).findFirst()
        : Optional.empty();
  }

  /** Returns this, unless the file has only another's signature. Brotli may start with anything. */
  public Compression correctedBy(Head head) {
    return this == BROTLI || Decompressors.hasSignature(this, head)
        ? this
        : shownBy(head).orElse(this);
  }

  public InputStream decompress(InputStream compressed) throws IOException {
    return Decompressors.open(
        this, compressed.markSupported() ? compressed : new BufferedInputStream(compressed));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
