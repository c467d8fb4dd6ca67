package io.kubemapreduce.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailedAttemptTest {
  private static final String LOG =
      """
      INFO Worker - Starting map-00000.1.1 on a.txt
      fine
      INFO Worker - Finished map-00000.1.1
      INFO Worker - Starting map-00001.1.1 on b.txt
      ZeroDivisionError
      WARN Worker - map-00001.1.1 failed
      INFO Worker - Starting map-00002.1.1 on c.txt
      """;

  @Test
  void holdsOnlyTheLinesOfTheAttemptThatFailed() throws IOException {
    assertThat(find(LOG, false))
        .singleElement()
        .extracting(FailedAttempt::lines)
        .isEqualTo(LOG.lines().toList().subList(3, 6));
  }

  @Test
  void theAttemptThatAFailedPodWasRunningHasFailedToo() throws IOException {
    assertThat(find(LOG, true))
        .extracting(attempt -> attempt.id().task().toString())
        .containsExactly("map-00001", "map-00002");
    assertThat(find(LOG + "INFO Worker - Finished map-00002.1.1\n", true)).hasSize(1);
  }

  @Test
  void ofATalkativeAttemptTheInputAndTheEndAreKept() throws IOException {
    List<String> lines =
        find(LOG.replace("Zero", "chatter\n".repeat(5000) + "Zero"), false).get(0).lines();

    assertThat(lines)
        .hasSize(201)
        .contains("ZeroDivisionError")
        .first()
        .asString()
        .endsWith("b.txt");
  }

  private static List<FailedAttempt> find(String log, boolean podFailed) throws IOException {
    return FailedAttempt.in(new BufferedReader(new StringReader(log)), "pod", podFailed);
  }
}
