package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

/** How a kmr process ended. */
record Outcome(int exitCode, String stdout, String stderr) {
  void assertSucceeded() {
    assertThat(exitCode).as(stderr).isZero();
  }

  /** Checks the exit code, and that a single message with no stack trace has all the words. */
  void assertEnded(int expectedExitCode, String... words) {
    assertThat(exitCode).as(stderr).isEqualTo(expectedExitCode);
    assertThat(stdout).isEmpty();
    assertThat(stderr).doesNotContain("\tat ").containsOnlyOnce("kmr: ");
    assertThat(stderr.substring(stderr.indexOf("kmr: "))).contains(words);
  }
}
