package io.kubemapreduce.api;

/** One key or value as the bytes that the engine would hold. */
final class Encoding {
  private Encoding() {}

  static <T> Text encode(Codec<T> codec, T value) {
    ByteSink bytes = new ByteSink();
    codec.writeLast(value, bytes);
    return Text.copyOf(bytes.array(), 0, bytes.length());
  }

  static <T> T decode(Codec<T> codec, Text bytes) {
    return codec.readLast(new ByteSource().reset(bytes.toByteArray(), 0, bytes.length()));
  }
}
