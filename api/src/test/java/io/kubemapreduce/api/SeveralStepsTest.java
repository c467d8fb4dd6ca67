package io.kubemapreduce.api;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SeveralStepsTest {
  private record Point(int x, int y) {}

  private record SamePoint(int x, int y) {}

  static final class NoReducer implements Job {
    @Override
    public Pipeline<String, Integer> define(TaskContext context) {
      return Input.keyValues()
          .map(
              Codecs.STRING,
              Codecs.INT,
              (key, value, out) -> out.emit(key.toString(), value.toInt()));
    }
  }

  /** Reuses one list for all keys. */
  static final class Gather implements Job {
    private final List<Integer> list = new ArrayList<>();

    @Override
    public Pipeline<String, Integer> define(TaskContext context) {
      return Input.fromStep(Codecs.STRING, Codecs.INT)
          .unchanged()
          .reduce(
              Codecs.STRING,
              Codecs.list(Codecs.INT),
              (key, values, out) -> {
                list.clear();
                values.forEach(list::add);
                out.emit(key, list);
              });
    }
  }

  static final class Lines implements Job {
    @Override
    public Pipeline<Long, String> define(TaskContext context) {
      return Input.lines()
          .<Long, String>map(
              Codecs.LONG, Codecs.STRING, (offset, line, out) -> out.emit(offset, line.toString()))
          .reduce((offset, lines, out) -> lines.forEach(line -> out.write(offset, line)));
    }
  }

  private final JobDriver first = new JobDriver(NoReducer::new).lines("b\t3", "a\t2", "a\t1");

  @Test
  void keysAndValuesKeepTheirTypes() throws Exception {
    assertThat(first.then(Gather::new).run().output())
        .containsExactly(entry("a", List.of(2, 1)), entry("b", List.of(3)));
  }

  @Test
  void theResultOfAStepWithNoReducerIsAlsoLines() throws Exception {
    assertThat(first.then(Lines::new).run().output())
        .containsExactly(entry(0L, "a\t2"), entry(4L, "a\t1"), entry(8L, "b\t3"));
    assertThat(first.then(NoReducer::new).run()).isEqualTo(first.run());
  }

  @Test
  void aPlainReducersResultIsItsText() throws Exception {
    Job writes =
        context ->
            Input.fromStep(Codecs.STRING, Codecs.INT)
                .unchanged()
                .reduce(
                    (key, values, out) -> {
                      out.write(new Point(1, 2), List.of(new BigDecimal("1e2"), new byte[] {'x'}));
                      out.write(new Row(List.of("column"), List.of(Text.of(key))));
                      out.write(List.of());
                    });

    assertThat(new JobDriver(() -> writes).record("k", 1).then(Lines::new).run().output())
        .map(pair -> pair.getValue().toString())
        .containsExactly("1\t2\t100\tx", "k", "");
    assertThatThrownBy(new JobDriver(() -> writes).record("two\nlines", 1).then(Lines::new)::run)
        .hasMessageContaining("line break");
  }

  @Test
  void aRecordIsReadAsAnotherWithTheSameComponents() throws Exception {
    Job writes = context -> Input.fromStep(Codecs.INT, Codecs.record(Point.class)).unchanged();
    Job reads = context -> Input.fromStep(Codecs.INT, Codecs.record(SamePoint.class)).unchanged();
    JobDriver driver = new JobDriver(() -> writes).record(1, new Point(2, 3));

    assertThat(driver.then(() -> reads).run().output())
        .containsExactly(entry(1, new SamePoint(2, 3)));
  }

  @Test
  void refusesAResultThatDoesNotFitWithBothNamesEvenIfItIsEmpty() throws Exception {
    JobDriver typed = new JobDriver(Gather::new);
    String gather = Gather.class.getName();
    String lines = Lines.class.getName();
    String numbers = "keys of STRING and values of INT";
    String lists = "keys of STRING and values of list(INT)";

    assertThatIllegalArgumentException()
        .isThrownBy(typed.then(Gather::new)::run)
        .withMessage("%s reads %s, but %s writes %s", gather, numbers, gather, lists);
    assertThatIllegalArgumentException()
        .isThrownBy(typed.then(Lines::new)::run)
        .withMessage("%s reads lines, but %s writes %s", lines, gather, lists);
    assertThatIllegalArgumentException()
        .isThrownBy(new JobDriver(Lines::new).then(Gather::new)::run)
        .withMessage("%s reads %s, but %s writes lines", gather, numbers, lines);
    assertThatIllegalArgumentException()
        .isThrownBy(typed.lines("a\t1")::run)
        .withMessageEndingWith("use step, row or record");
  }

  @Test
  void theNextStepKeepsTheSettingsAndCountsAnew() throws Exception {
    Job adds =
        context ->
            Input.fromStep(Codecs.INT, Codecs.LONG)
                .<Integer, Long>map(
                    Codecs.INT,
                    Codecs.LONG,
                    (key, value, out) -> {
                      context.counter("records", "seen").increment();
                      long more =
                          context.round()
                              + context.previousCount("a.b", "c")
                              + context.previousCount("a", "b.c")
                              + Long.parseLong(context.parameter("MORE"));
                      out.emit(0, value + more);
                    })
                .combine(Long::sum);
    JobDriver driver = new JobDriver(() -> adds).record(1, 0L).record(2, 1000L).withoutCombiner();
    driver.round(1).previousCount("a.b", "c", 10).parameter("MORE", "100");

    JobDriver.Result result = driver.then(() -> adds).run();

    assertThat(result.output()).containsExactly(entry(0, 222L), entry(0, 1222L));
    assertThat(result.counters()).containsExactly(entry("records.seen", 2L));
  }
}
