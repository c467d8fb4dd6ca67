package io.kubemapreduce.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.RepeatSpec;
import io.kubemapreduce.crds.job.StepSpec;
import io.kubemapreduce.runtime.model.status.LocalityCounts;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.StepProgress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  private Instant now = Instant.EPOCH;

  @Test
  void aLogGetsALineForEachPhaseAndOneNowAndThen() {
    assertThat(show(false))
        .isEqualTo(
            """
            mapping    maps 0/3  reduces 0/1  retried 1  1.0s
            Waiting for S3.
            mapping    maps 2/3  reduces 0/1  retried 1  9.0s  2.0 MB/s  4s left
            failed     maps 2/3  reduces 0/1  retried 1  9.0s
            """);
  }

  @Test
  void aTerminalGetsOneLineThatMakesWayForAMessage() {
    String shown = show(true).replace("\r\033[K", "<").replaceAll("\033\\[\\?7[lh]", "");

    assertThat(shown.replaceAll(" {2}[^<\n]*", ""))
        .isEqualTo("<mapping<mapping<Waiting for S3.\n<mapping<mapping<<failed\n");
    assertThat(shown).contains("maps ██████░░░░ 2/3  reduces ░░░░░░░░░░ 0/1");
  }

  @Test
  void aJobThatEndsWithNoCountsLeavesNoLineThatSaysItRuns() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ProgressLine line =
        new ProgressLine(new PrintStream(out, false, UTF_8), true, () -> now, List.of())) {
      line.show(atSecond(1, Phase.MAPPING, 0, ""));
      line.show(Progress.of(Phase.FAILED, "The job was deleted."));
    }

    assertThat(out.toString(UTF_8)).contains("mapping").doesNotContain("\n").endsWith("\r\033[K");
  }

  @Test
  void aThousandRoundsCostALogNoMoreLinesThanTheirTime() {
    assertThat(showLoop(false, null))
        .isEqualTo(
            """
            running    steps 0/3  offer, least  round 1/1000  maps 2/2  reduces 0/2  0.0s
            running    steps 0/3  offer, least  round 627/1000  maps 1254/1254  reduces 1252/1254  5.0s
            failed     steps 0/3  offer, least  round 1000/1000  maps 2000/2000  reduces 1998/2000  8.0s
              offer  failed     maps 1000/1000  reduces 999/1000  in round 1000
              least  failed     maps 1000/1000  reduces 999/1000  in round 1000
              last   did not run
            """);
  }

  @Test
  void roundsHaveABarOnlyIfTheirNumberIsKnown() {
    assertThat(showLoop(true, null)).containsPattern("round █████░░░░░ 5\\d\\d/1000");
    assertThat(showLoop(true, "labels.changed"))
        .contains("round 1 of at most 1000")
        .doesNotContain("░");
  }

  private String showLoop(boolean terminal, @Nullable String untilZero) {
    List<StepSpec> steps =
        List.of(
            step("offer", null),
            step("least", new RepeatSpec("offer", 1000, untilZero)),
            step("last", null));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ProgressLine line =
        new ProgressLine(new PrintStream(out, false, UTF_8), terminal, () -> now, steps)) {
      for (int round = 1; round <= 1000; round++) {
        line.show(inRound(round, Phase.MAPPING));
        line.show(inRound(round, Phase.REDUCING));
        now = now.plusMillis(8);
      }
      line.show(inRound(1000, Phase.REDUCING).failed("why"));
    }
    return out.toString(UTF_8);
  }

  private static StepSpec step(String name, @Nullable RepeatSpec repeat) {
    return new StepSpec(name, null, null, null, null, null, null, repeat, null);
  }

  private static Progress inRound(int round, Phase phase) {
    TaskCounts maps = new TaskCounts(round, 0, round, 0);
    TaskCounts reduces = new TaskCounts(round, 1, round - 1, 0);
    return new Progress(
        phase,
        maps,
        reduces,
        LocalityCounts.NONE,
        Map.of(),
        "",
        List.of(
            new StepProgress("offer", phase, round, maps, reduces),
            new StepProgress("least", phase, round, maps, reduces),
            new StepProgress("last", Phase.PENDING, null, TaskCounts.NONE, TaskCounts.NONE)));
  }

  private String show(boolean terminal) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ProgressLine line =
        new ProgressLine(new PrintStream(out, false, UTF_8), terminal, () -> now, List.of())) {
      line.show(Progress.of(Phase.PLANNING, ""));
      line.show(atSecond(1, Phase.MAPPING, 0, ""));
      line.show(atSecond(2, Phase.MAPPING, 1, ""));
      line.show(atSecond(2, Phase.MAPPING, 1, "Waiting for S3."));
      line.show(atSecond(9, Phase.MAPPING, 2, "Waiting for S3."));
      line.show(atSecond(9, Phase.FAILED, 2, "S3 is gone."));
    }
    return out.toString(UTF_8);
  }

  private Progress atSecond(int second, Phase phase, int doneMaps, String message) {
    now = Instant.ofEpochSecond(second);
    TaskCounts maps = new TaskCounts(3, 0, doneMaps, 1);
    TaskCounts reduces = new TaskCounts(1, 0, 0, 0);
    return new Progress(
        phase,
        maps,
        reduces,
        LocalityCounts.NONE,
        Map.of("BYTES_READ", doneMaps * 8_000_000L),
        message);
  }
}
