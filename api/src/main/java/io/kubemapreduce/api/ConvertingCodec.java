package io.kubemapreduce.api;

import java.util.function.Function;

/** Stores a value as a value of another type. */
record ConvertingCodec<S, T>(
    String signature, Codec<S> stored, Function<S, T> fromStored, Function<T, S> toStored)
    implements Codec<T> {
  @Override
  public void write(T value, ByteSink out) {
    stored.write(toStored.apply(value), out);
  }

  @Override
  public T read(ByteSource in) {
    return fromStored.apply(stored.read(in));
  }

  @Override
  public void writeLast(T value, ByteSink out) {
    stored.writeLast(toStored.apply(value), out);
  }

  @Override
  public T readLast(ByteSource in) {
    return fromStored.apply(stored.readLast(in));
  }
}
