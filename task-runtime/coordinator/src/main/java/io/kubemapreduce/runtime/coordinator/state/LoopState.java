package io.kubemapreduce.runtime.coordinator.state;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.plan.Loop;
import io.kubemapreduce.runtime.model.plan.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** How far a loop is. */
public final class LoopState {
  private final Loop loop;
  private final int stagesInFirstRound;
  private final int stagesInLaterRounds;

  /** The program's counters in each round that has ended. */
  private final List<CounterValues> counters = new ArrayList<>();

  /** The stages that the present round has to itself. */
  private final List<StageState> stages = new ArrayList<>();

  /**
   * What the inputs that are mapped once have counted. Every round has it, as if it had mapped them
   * itself.
   */
  private CounterValues countedOnce = CounterValues.NONE;

  private boolean hasEnded;

  LoopState(Loop loop, List<Stage> all) {
    this.loop = loop;
    List<StageId> members = all.stream().filter(loop::has).map(Stage::id).toList();
    stagesInFirstRound = (int) members.stream().filter(id -> loop.runs(id, 1)).count();
    stagesInLaterRounds = (int) members.stream().filter(id -> loop.runs(id, 2)).count();
  }

  public Loop plan() {
    return loop;
  }

  /** Returns the round that is running, or the last. */
  public int round() {
    return counters.size() + (hasEnded ? 0 : 1);
  }

  public boolean hasEnded() {
    return hasEnded;
  }

  /** Whether every task of the round that is running has a result that holds. */
  public boolean isRoundComplete() {
    return !hasEnded
        && stages.size() == (round() == 1 ? stagesInFirstRound : stagesInLaterRounds)
        && stages.stream().allMatch(StageState::isCurrent);
  }

  /** Says why the job must fail now that the round is complete, if it must. */
  public Optional<String> failure() {
    String counter = loop.untilZero();
    if (counter == null) {
      return Optional.empty();
    }
    Map<String, Long> counted = countersOfRound().display();
    if (round() == 1 && !counted.containsKey(counter)) {
      return Optional.of(
          "The step %s repeats until the counter %s is 0, but no task of the first round mentioned it; %s. Check the name, and add 0 to it where there is nothing to count."
              .formatted(
                  loop.lastStep(),
                  counter,
                  counted.isEmpty()
                      ? "they had no counters"
                      : "they had " + String.join(", ", counted.keySet())));
    }
    long left = counted.getOrDefault(counter, 0L);
    return left != 0 && round() == loop.rounds()
        ? Optional.of(
            "The step %s repeats until the counter %s is 0, but it was still %d in round %d, the last that repeat.rounds allows."
                .formatted(loop.lastStep(), counter, left, round()))
        : Optional.empty();
  }

  public CounterValues countersBefore(int round) {
    return round == 1 ? CounterValues.NONE : counters.get(round - 2);
  }

  /** Whether a later round, or the end of the loop, has gone by a round's counters. */
  boolean hasUsedCountersOf(int round) {
    return round <= counters.size() && (round < loop.rounds() || loop.untilZero() != null);
  }

  void add(StageState stage) {
    stages.add(stage);
  }

  void endRound(int round) {
    checkArgument(
        round == round() && isRoundComplete() && failure().isEmpty(),
        "round %s of %s cannot end",
        round,
        loop.lastStep());
    CounterValues counted = countersOfRound();
    counters.add(counted);
    hasEnded =
        loop.untilZero() == null
            ? round == loop.rounds()
            : counted.display().getOrDefault(loop.untilZero(), 0L) == 0;
    if (round == 1) {
      countedOnce = sum(stage -> loop.once().contains(stage.id().inRound(0)));
    }
    stages.clear();
  }

  private CounterValues countersOfRound() {
    return countedOnce.replace(CounterValues.NONE, sum(any -> true));
  }

  private CounterValues sum(Predicate<StageState> test) {
    CounterValues sums = CounterValues.NONE;
    for (StageState stage : Iterables.filter(stages, test::test)) {
      for (TaskState task : stage.tasks()) {
        sums = sums.replace(CounterValues.NONE, task.result().counters().withoutEngine());
      }
    }
    return sums;
  }
}
