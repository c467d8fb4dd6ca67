package io.kubemapreduce.runtime.model.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.json.Json;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StepProgressTest {
  private static final TaskCounts DONE = new TaskCounts(2, 0, 2, 0);
  private static final TaskCounts RUNNING = new TaskCounts(2, 1, 1, 0);

  @Test
  void progressThatWasStoredWithoutStepsLoads() throws IOException {
    Progress progress = Progress.of(Phase.MAPPING, "");
    String stored = new String(Json.write(progress), UTF_8).replace(",\"steps\":[]", "");

    assertThat(stored).doesNotContain("steps");
    assertThat(Json.read(stored.getBytes(UTF_8), Progress.class)).isEqualTo(progress);
  }

  @Test
  void aJobDoesNotCommitBetweenItsSteps() {
    assertThat(withSteps(Phase.SUCCEEDED, Phase.PENDING).isCommitting()).isFalse();
    assertThat(withSteps(Phase.SUCCEEDED, Phase.SUCCEEDED).isCommitting()).isTrue();
  }

  @Test
  void onlyTheStepsUnderWayFailWithTheJob() {
    Progress progress = withSteps(Phase.SUCCEEDED, Phase.REDUCING, Phase.PENDING);

    assertThat(progress.failed("why").steps())
        .allMatch(step -> step.reduces().running() == 0)
        .extracting(StepProgress::phase)
        .containsExactly(Phase.SUCCEEDED, Phase.FAILED, Phase.PENDING);
    assertThat(progress.idle(Phase.SUSPENDED, "").steps())
        .extracting(StepProgress::phase)
        .containsExactly(Phase.SUCCEEDED, Phase.REDUCING, Phase.PENDING);
  }

  private static Progress withSteps(Phase... phases) {
    return new Progress(
        Phase.REDUCING,
        DONE,
        DONE,
        LocalityCounts.NONE,
        Map.of(),
        "",
        Stream.of(phases).map(phase -> new StepProgress("a", phase, null, DONE, RUNNING)).toList());
  }
}
