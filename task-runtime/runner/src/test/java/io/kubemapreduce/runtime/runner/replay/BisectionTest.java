package io.kubemapreduce.runtime.runner.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.runner.replay.Bisection.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Scripts are predicates here, which say whether they fail on a list of items. */
class BisectionTest {
  private int runs;

  @Test
  void aBadItemIsFoundWhereverItIsInFewRuns() throws IOException {
    for (int count = 3; count <= 40; count++) {
      for (long each = 0; each < count; each++) {
        long bad = each;
        assertFinds(count, items -> items.contains(bad), Verdict.ALONE, bad);
        if (bad > 0) {
          assertFinds(count, items -> items.indexOf(bad) > 0, Verdict.AFTER_FIRST, bad);
        }
      }
    }
    runs = 0;
    assertFinds(1 << 16, items -> items.contains(54_321L), Verdict.ALONE, 54_321);
    assertThat(runs).isLessThan(16 + 20);
  }

  @Test
  void aScriptThatNeedsItsHeaderOrAMatchKeepsThem() throws IOException {
    assertFinds(100, items -> !items.contains(0L) || items.contains(70L), Verdict.AMONG_GOOD, 70);
    assertFinds(100, items -> !items.contains(90L) || items.contains(70L), Verdict.AMONG_GOOD, 70);
    assertFinds(100, items -> !items.contains(90L) || items.contains(0L), Verdict.AMONG_GOOD, 0);
  }

  @Test
  void otherFailuresGetOtherVerdicts() throws IOException {
    assertFinds(100, items -> true, Verdict.NO_INPUT, -1);
    assertFinds(0, items -> true, Verdict.NO_INPUT, -1);
    assertFinds(100, items -> !items.isEmpty(), Verdict.ANY, 0);
    assertFinds(100, items -> items.size() > 30, Verdict.TOGETHER, 30);
    assertFinds(100, items -> items.containsAll(List.of(20L, 60L)), Verdict.TOGETHER, 60);
    assertFinds(100, items -> items.size() % 4 != 0 || items.contains(90L), Verdict.CUT_SHORT, -1);
  }

  @Test
  void anInnocentItemIsNeverBlamed() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      int count = 12 * (1 + random.nextInt(10));
      long bad = random.nextInt(count);
      long match = random.nextInt(count);
      int header = random.nextInt(Math.min(3, (int) bad + 1));
      int set = 1 + random.nextInt(4);
      boolean needsMatch = random.nextBoolean();
      double flakiness = random.nextBoolean() ? 0 : random.nextDouble();
      Bisection.Result result =
          bisect(
              count,
              items ->
                  items.indexOf(bad) >= header
                      || items.size() % set != 0
                      || (needsMatch && !items.contains(match))
                      || random.nextDouble() < flakiness);

      assertThat(result.verdict().blamesItem() ? result.item() : bad)
          .as("case %d", i)
          .isEqualTo(bad);
    }
  }

  private void assertFinds(int count, Predicate<List<Long>> fails, Verdict verdict, long item)
      throws IOException {
    assertThat(bisect(count, fails)).extracting("verdict", "item").containsExactly(verdict, item);
  }

  private Bisection.Result bisect(int count, Predicate<List<Long>> fails) throws IOException {
    Bisection.Trial trial =
        chosen -> {
          runs++;
          return Optional.of("error")
              .filter(
                  any -> fails.test(LongStream.range(0, count).filter(chosen).boxed().toList()));
        };
    return new Bisection(count, trial, "error").run();
  }
}
