package io.kubemapreduce.operator.pod;

/**
 * A job asks for a pod that cannot exist, so waiting will not help. The message is for its owner.
 */
public final class UnusableSpecException extends Exception {
  private static final long serialVersionUID = 1;

  public UnusableSpecException(String message) {
    super(message);
  }
}
