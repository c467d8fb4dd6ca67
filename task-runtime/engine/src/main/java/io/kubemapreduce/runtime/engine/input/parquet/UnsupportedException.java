package io.kubemapreduce.runtime.engine.input.parquet;

/** A file that may be sound, but is past a limit or uses a feature that is not read. */
final class UnsupportedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Takes a clause. */
  UnsupportedException(String cause) {
    super(cause);
  }
}
