package io.kubemapreduce.api;

/**
 * An output format of your own, named in {@code spec.output.format}. Each file gets a new instance,
 * made with the constructor that has no arguments, and the same sink in every call.
 */
@FunctionalInterface
public interface RecordWriter {
  /** Appends a record. Where it has no value, that is {@link Nothing#NOTHING}. */
  void write(Object key, Object value, ByteSink out) throws Exception;

  /** Appends what comes before the first record. */
  default void begin(ByteSink out) throws Exception {}

  /** Appends what comes after the last record. */
  default void end(ByteSink out) throws Exception {}
}
