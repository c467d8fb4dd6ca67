package io.kubemapreduce.api;

/** Takes a reducer's output. A {@link Text} is written as its bytes, anything else as a string. */
public interface Output {
  /** Writes a key and a value. If the value is {@link Nothing}, the key stands alone. */
  void write(Object key, Object value);

  /** Writes a record that has no value. */
  default void write(Object record) {
    write(record, Nothing.NOTHING);
  }
}
