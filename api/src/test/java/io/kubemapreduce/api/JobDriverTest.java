package io.kubemapreduce.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JobDriverTest {
  static final class Words implements Job {
    @Override
    public Pipeline<String, Long> define(TaskContext context) {
      String skipped = context.parameter("SKIP");
      return Input.lines()
          .<String, Long>map(
              Codecs.STRING,
              Codecs.LONG,
              (offset, line, out) -> {
                for (Text word : line.words()) {
                  if (word.toString().equals(skipped)) {
                    context.counter("words", "skipped").increment();
                    context.output("skipped").write(context.inputFile(), offset);
                  } else {
                    out.emit(word.toString(), 1L);
                  }
                }
              })
          .combine(Long::sum);
    }
  }

  private final JobDriver driver =
      new JobDriver(Words::new).inputFile("hamlet").lines("to be", "or to");

  @Test
  void givesSortedOutputCountersAndNamedOutputs() throws Exception {
    JobDriver.Result result = driver.parameter("SKIP", "or").run();

    assertThat(result.output()).containsExactly(Map.entry("be", 1L), Map.entry("to", 2L));
    assertThat(result.counters()).isEqualTo(Map.of("words.skipped", 1L));
    assertThat(result.namedOutputs())
        .isEqualTo(Map.of("skipped", List.of(Map.entry("hamlet", 6L))));
  }

  @Test
  void canLeaveTheCombinerOut() throws Exception {
    assertThat(driver.parameter("SKIP", "or").withoutCombiner().run().output())
        .containsExactly(Map.entry("be", 1L), Map.entry("to", 1L), Map.entry("to", 1L));
  }

  @Test
  void throwsWhatTheJobThrows() {
    assertThatThrownBy(driver::run).hasMessage("spec.parameters has no SKIP");
  }

  record Score(String player, int points) {}

  @Test
  void makesASecondarySort() throws Exception {
    Job best =
        context ->
            Input.keyValues()
                .<Score, Nothing>map(
                    Codecs.record(Score.class, Codecs.STRING, Codecs.descending(Codecs.INT)),
                    Codecs.NOTHING,
                    (player, points, out) ->
                        out.emit(new Score(player.toString(), points.toInt()), Nothing.NOTHING))
                .groupBy(Codecs.STRING, Score::player)
                .reduce((first, all, out) -> out.write(first.player(), first.points()));

    JobDriver.Result result =
        new JobDriver(() -> best)
            .record(Text.of("b"), Text.of("1"))
            .record(Text.of("a"), Text.of("9"))
            .record(Text.of("a"), Text.of("10"))
            .run();

    assertThat(result.output()).containsExactly(Map.entry("a", 10), Map.entry("b", 1));
  }
}
