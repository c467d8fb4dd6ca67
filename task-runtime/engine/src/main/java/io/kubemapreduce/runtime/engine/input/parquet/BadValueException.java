package io.kubemapreduce.runtime.engine.input.parquet;

/** A value that no Java value stands for. It spoils only its own row. */
final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Takes what the value is, such as "a time that is not within a day". */
  BadValueException(String value) {
    super(value, null, false, false);
  }
}
