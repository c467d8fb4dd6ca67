package io.kubemapreduce.runtime.model.failure;

/**
 * The user's program failed, which uses up one of the task's attempts. An {@code IOException}, by
 * contrast, is the infrastructure's fault and uses up none.
 */
public final class ProgramException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String fault;

  /** Takes a clause that can follow "the task failed:". */
  public ProgramException(String message) {
    super(message);
    fault = message;
  }

  public ProgramException(String message, Throwable cause) {
    super(message, cause);
    fault = message;
  }

  private ProgramException(String place, ProgramException failure) {
    super(place + ", " + failure.getMessage(), failure.getCause());
    fault = failure.fault;
  }

  /** Returns this failure with a place before its message, such as {@code at the key "a"}. */
  public ProgramException at(String place) {
    return new ProgramException(place, this);
  }

  /** Returns the message without what {@link #at} has added. */
  public String fault() {
    return fault;
  }
}
