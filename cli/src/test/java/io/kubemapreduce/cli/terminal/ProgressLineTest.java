package io.kubemapreduce.cli.terminal;
import java.util.List;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.status.LocalityCounts;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.util.Map;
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
  void aTerminalGetsOneLineThatOnlyAMessageEnds() {
    String shown = show(true).replace("\r\033[K", "<").replaceAll("\033\\[\\?7[lh]", "");

    assertThat(shown.replaceAll(" {2}[^<\n]*", ""))
        .isEqualTo("<mapping<mapping\nWaiting for S3.\n<mapping<failed\n");
    assertThat(shown).contains("maps ██████░░░░ 2/3  reduces ░░░░░░░░░░ 0/1");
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
