package io.kubemapreduce.runtime.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.failure.ProgramException;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class WorkerTest {
  @Test
  void onlyAnUnexpectedExceptionIsLoggedWithItsOwnStackTrace() {
    Exception bug = new IllegalStateException("bug");

    assertThat(Worker.traceOf(bug)).isSameAs(bug);
    assertThat(Worker.traceOf(new ProgramException("the mapper threw", bug))).isSameAs(bug);
    assertThat(Worker.traceOf(new IOException("the disk is full"))).isNull();
    assertThat(Worker.traceOf(new FatalException("The bucket is missing.", bug))).isNull();
  }
}
