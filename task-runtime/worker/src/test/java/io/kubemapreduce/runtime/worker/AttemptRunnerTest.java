package io.kubemapreduce.runtime.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class AttemptRunnerTest {
  @Test
  void onlyAnUnexpectedExceptionIsLoggedWithItsOwnStackTrace() {
    Exception bug = new IllegalStateException("bug");

    assertThat(AttemptRunner.traceOf(bug)).isSameAs(bug);
    assertThat(AttemptRunner.traceOf(new ProgramException("the mapper threw", bug))).isSameAs(bug);
    assertThat(AttemptRunner.traceOf(new IOException("the disk is full"))).isNull();
    assertThat(AttemptRunner.traceOf(new FatalException("The bucket is missing.", bug))).isNull();
  }
}
