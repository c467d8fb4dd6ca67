package io.kubemapreduce.runtime.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class FailuresTest {
  @Test
  void onlyAnUnexpectedExceptionIsLoggedWithItsOwnStackTrace() {
    Exception bug = new IllegalStateException("bug");

    assertThat(Failures.traceOf(bug)).isSameAs(bug);
    assertThat(Failures.traceOf(new ProgramException("the mapper threw", bug))).isSameAs(bug);
    assertThat(Failures.traceOf(new IOException("the disk is full"))).isNull();
    assertThat(Failures.traceOf(new FatalException("The bucket is missing.", bug))).isNull();
  }
}
