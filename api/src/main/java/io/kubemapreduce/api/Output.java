package io.kubemapreduce.api;

/**
 * Takes a job's output, from one thread at a time. A {@link Text} is written as its bytes, a Java
 * record or a list as several fields, and anything else as its string.
 */
public interface Output {
  /** Writes a key and a value. If the value is {@link Nothing}, the key stands alone. */
  void write(Object key, Object value);

  /** Writes a record that has no value. */
  default void write(Object record) {
    write(record, Nothing.NOTHING);
  }
}
