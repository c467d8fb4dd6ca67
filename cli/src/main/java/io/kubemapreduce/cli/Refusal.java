package io.kubemapreduce.cli;

/** A command cannot do what it was asked. The message is one sentence for the user. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message);
  }
}
