package io.kubemapreduce.runtime.model.failure;

/** Adds to a reducer's failure where it was, for code that knows more than the thrower did. */
public final class Places {
  private Places() {}

  /**
   * Takes a place such as {@code the key "a"}. A failure that is neither the program's nor the
   * job's comes back as it is.
   */
  public static RuntimeException add(RuntimeException failure, String place) {
    if (failure instanceof ProgramException program) {
      return program.at("at " + place);
    }
    return failure instanceof FatalException
        ? new FatalException(
            Causes.describe(failure) + " The reducer was at " + place + ".", failure)
        : failure;
  }
}
