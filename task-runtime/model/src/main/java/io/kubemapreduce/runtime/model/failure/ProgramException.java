package io.kubemapreduce.runtime.model.failure;

/**
 * The user's program failed, which uses up one of the task's attempts. An {@code IOException}, by
 * contrast, is the infrastructure's fault and uses up none.
 */
public final class ProgramException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Takes a clause that can follow "the task failed:". */
  public ProgramException(String message) {
    super(message);
  }

  public ProgramException(String message, Throwable cause) {
    super(message, cause);
  }
}
