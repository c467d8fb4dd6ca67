package io.kubemapreduce.api;

/**
 * Turns values into bytes and back. The engine sorts and groups keys by their bytes alone, so equal
 * keys must give equal bytes, and the unsigned order of the bytes is the order of the keys. {@link
 * Codecs} has codecs for the common types.
 */
public interface Codec<T> {
  /** Appends the value in a form whose end {@link #read} can find when other bytes follow. */
  void write(T value, ByteSink out);

  /** Reads what {@link #write} wrote. */
  T read(ByteSource in);

  /** Appends a value that nothing will follow, which lets text go without its end marker. */
  default void writeLast(T value, ByteSink out) {
    write(value, out);
  }

  /** Reads what {@link #writeLast} wrote. */
  default T readLast(ByteSource in) {
    return read(in);
  }

  /**
   * Names the form of the bytes. A step may read another's keys and values only with codecs of the
   * same signature.
   */
  default String signature() {
    return getClass().getName();
  }
}
