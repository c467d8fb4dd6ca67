package io.kubemapreduce.runtime.coordinator.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.state.JobState;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.DataflowBuilder;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.StepPlan;
import io.kubemapreduce.runtime.model.status.LocalityCounts;
import io.kubemapreduce.runtime.model.status.Progress;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoopSchedulingTest {
  private static final Sink.Shuffle ONE_PARTITION = new Sink.Shuffle(1, false);
  private static final Source FOUR_SPLITS =
      new Source.Splits(
          IntStream.range(0, 4)
              .mapToObj(node -> ModelCluster.split(node, 1 << 20, List.of("node-" + node)))
              .toList());

  private final TimedJob job = new TimedJob(1, 4, 2, 8);

  @Test
  void aLoopEndsAfterTheRoundInWhichItsCounterIsZero() {
    Progress result = untilZero(round -> Map.of("left", 5L - round));

    assertThat(result.isCommitting()).isTrue();
    assertThat(result.steps().get(0).round()).isEqualTo(5);
  }

  @Test
  void aCounterThatOnlyTheFirstRoundMentionsIsZeroInTheSecond() {
    Progress result = untilZero(round -> round == 1 ? Map.of("left", 1L) : Map.of());

    assertThat(result.isCommitting()).isTrue();
    assertThat(result.steps().get(0).round()).isEqualTo(2);
  }

  @Test
  void aCounterThatIsNotZeroInTheLastRoundFailsTheJob() {
    Progress result = untilZero(round -> Map.of("left", 6L - round));

    assertThat(result.isCommitting()).isFalse();
    assertThat(job.journal)
        .contains(
            new JournalEntry.JobFailed(
                "The step only repeats until the counter work.left is 0, but it was still 2 in round 5, the last that repeat.rounds allows."));
  }

  @Test
  void aCounterThatTheFirstRoundDoesNotMentionFailsTheJob() {
    Progress result = untilZero(round -> Map.of("lfet", 1L));

    assertThat(result.steps().get(0).round()).isEqualTo(1);
    assertThat(job.journal)
        .contains(
            new JournalEntry.JobFailed(
                "The step only repeats until the counter work.left is 0, but no task of the first round mentioned it; they had work.lfet. Check the name, and add 0 to it where there is nothing to count."));
  }

  @Test
  void roundsThatHaveNoTasksEnd() {
    Progress result =
        run(
            List.of(
                new StepPlan(
                    "only",
                    "timed",
                    false,
                    List.of(new Source.Splits(List.of())),
                    Map.of(),
                    new Sink.Shuffle(0, false),
                    TimedJob.OUTPUT,
                    new StepPlan.Repeat("only", 3, null))));

    assertThat(result.isCommitting()).isTrue();
    assertThat(result.steps().get(0).round()).isEqualTo(3);
  }

  @Test
  void mapsThatReadEachRoundsResultKeepTheirPodsAndTheirNodes() {
    job.mapParallelism = 4;
    job.reduceParallelism = 1;

    Progress result = run(loopOverFiles(2, 10));

    assertThat(result.locality()).isEqualTo(new LocalityCounts(4 + 10 * 4, 0, 0));
    assertThat(job.podsStarted).isEqualTo(5);
  }

  @Test
  void aThousandRoundsOf32StepsCostTheSameEachAndLeaveABoundedHistory() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Map<Integer, Long> allocatedBefore = new HashMap<>();
    job.reduceMillis = partition -> 10;
    job.fetch =
        reducer ->
            allocatedBefore.computeIfAbsent(
                reducer.attempt().stage().round(),
                round -> threads.getCurrentThreadAllocatedBytes());

    Progress result = run(loopOverFiles(32, 1_000));

    assertThat(result.isCommitting()).isTrue();
    assertThat(job.starts).hasSize(4 + 999 + 1_000 * (4 + 32) + 1);
    assertThat(allocatedBefore.get(1_000) - allocatedBefore.get(900))
        .isLessThan((allocatedBefore.get(300) - allocatedBefore.get(200)) * 5 / 4);
    assertThat(mostStagesUnderReview()).isLessThan(2 * 32);
    assertThat(History.of(result, job.journal).entries()).hasSizeLessThan(2_100);
    assertThat(Json.write(result).length).isLessThan(8 << 10);
  }

  private Progress untilZero(IntFunction<Map<String, Long>> countersInRound) {
    job.userCounters = attempt -> Map.of("work", countersInRound.apply(attempt.stage().round()));
    return run(
        List.of(
            new StepPlan(
                "only",
                "timed",
                false,
                List.of(FOUR_SPLITS),
                Map.of(),
                ONE_PARTITION,
                TimedJob.OUTPUT,
                new StepPlan.Repeat("only", 5, "work.left"))));
  }

  /** As in k-means, the last step maps the input anew with the result of the step before. */
  private static List<StepPlan> loopOverFiles(int count, int rounds) {
    List<StepPlan> steps = new ArrayList<>();
    for (int step = 1; step < count; step++) {
      Source input = step == 1 ? FOUR_SPLITS : new Source.Result("step" + (step - 1));
      steps.add(
          new StepPlan(
              "step" + step, "timed", false, List.of(input), Map.of(), ONE_PARTITION, null, null));
    }
    steps.add(
        new StepPlan(
            "last",
            "timed",
            false,
            List.of(FOUR_SPLITS),
            Map.of("centres", "step" + (count - 1)),
            ONE_PARTITION,
            TimedJob.OUTPUT,
            new StepPlan.Repeat("step1", rounds, null)));
    return steps;
  }

  private Progress run(List<StepPlan> steps) {
    return job.run(new DataflowBuilder(steps, job.policy).build(5));
  }

  /** The scheduler looks at each of them, each time. */
  private int mostStagesUnderReview() {
    JobState state = JobState.replay(job.journal.subList(0, 2));
    int most = 0;
    for (JournalEntry entry : job.journal) {
      state.apply(entry);
      most = Math.max(most, state.graph().unsettled().size());
    }
    return most;
  }
}
