package io.kubemapreduce.runtime.engine.input.parquet;

/** Bytes that break the format. The reader adds the file's name. */
final class MalformedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Takes a clause. */
  MalformedException(String fault) {
    super(fault);
  }

  MalformedException(String fault, Throwable cause) {
    super(fault, cause);
  }

  static void require(boolean isSound, String fault) {
    if (!isSound) {
      throw new MalformedException(fault);
    }
  }
}
