package io.kubemapreduce.api;

/**
 * Flips every bit of another codec's bytes. That reverses the order only if no value's bytes start
 * with another's, so even a last value is written with its end marked.
 */
record DescendingCodec<T>(Codec<T> ascending) implements Codec<T> {
  @Override
  public void write(T value, ByteSink out) {
    int start = out.length();
    ascending.write(value, out);
    byte[] bytes = out.array();
    for (int i = start; i < out.length(); i++) {
      bytes[i] = (byte) ~bytes[i];
    }
  }

  @Override
  public T read(ByteSource in) {
    in.flipBits();
    T value = ascending.read(in);
    in.flipBits();
    return value;
  }

  @Override
  public String signature() {
    return "descending(" + ascending.signature() + ")";
  }
}
