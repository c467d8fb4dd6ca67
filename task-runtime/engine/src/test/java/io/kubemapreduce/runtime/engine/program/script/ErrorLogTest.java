package io.kubemapreduce.runtime.engine.program.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import java.io.ByteArrayInputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ErrorLogTest {
  @Test
  void reportsAreTakenOutAndTheRestIsKept() throws Exception {
    Counters counters = new Counters();
    ErrorLog log = new ErrorLog(counters);

    log.drain(
        new ByteArrayInputStream(
            "reporter:status:half way\r\nreporter:counter:a,b,5\nabout reporter:counter:\noops"
                .getBytes(UTF_8)));

    assertThat(counters.status()).isEqualTo("half way");
    assertThat(counters.snapshot().display()).containsExactly(Map.entry("a.b", 5L));
    assertThat(log.lastLines()).isEqualTo("about reporter:counter: | oops");
  }
}
