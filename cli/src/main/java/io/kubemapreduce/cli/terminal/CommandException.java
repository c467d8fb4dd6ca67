package io.kubemapreduce.cli.terminal;

/** A command cannot do what it was asked. The message is one sentence for the user. */
public final class CommandException extends RuntimeException {
  /** That of a command which could not do its work, and of a job that failed. */
  public static final int EXIT_CODE = 1;

  private static final long serialVersionUID = 1;

  public CommandException(String message) {
    super(message);
  }
}
