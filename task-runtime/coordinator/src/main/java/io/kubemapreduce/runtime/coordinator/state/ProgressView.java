package io.kubemapreduce.runtime.coordinator.state;

import com.google.common.collect.Multiset;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.StepProgress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A submission's tasks as its status shows them.
 *
 * @param running each stage as often as it has tasks running
 */
record ProgressView(StageGraph graph, Totals totals, Multiset<StageState> running) {
  Progress progress() {
    Set<String> toCome =
        graph
            .toCome()
            .flatMap(stage -> stage.passes().stream())
            .map(Pass::step)
            .collect(Collectors.toSet());
    List<StepProgress> steps =
        graph.dataflow().steps().stream()
            .map(step -> progressOf(step.name(), toCome.contains(step.name())))
            .toList();
    TaskCounts maps = sum(steps, StepProgress::maps);
    TaskCounts reduces = sum(steps, StepProgress::reduces);
    boolean hasSteps = graph.dataflow().hasSteps();
    // Steps map and reduce by turns, and each change of phase costs a write to the API server.
    boolean isReducing =
        reduces.total() > 0
            && (maps.succeeded() == maps.total()
                || (hasSteps
                    && (reduces.succeeded() > 0
                        || totals.done(Role.MAP) == totals.total(Role.MAP))));
    return new Progress(
        isReducing ? Phase.REDUCING : Phase.MAPPING,
        maps,
        reduces,
        totals.locality(),
        counters(),
        "",
        hasSteps ? steps : List.of());
  }

  /** Of an incremental job, it is worth saying that nothing was reused. */
  private Map<String, Long> counters() {
    Map<String, Long> counters = new TreeMap<>(totals.counters().display());
    if (graph.dataflow().stages().stream().anyMatch(stage -> stage.keptBy() != null)) {
      counters.putIfAbsent(EngineCounter.MAPS_REUSED.name(), 0L);
    }
    return counters;
  }

  private StepProgress progressOf(String name, boolean hasStagesToCome) {
    StepState step = totals.step(name);
    Optional<LoopState> loop =
        graph.loops().stream().filter(each -> each.plan().steps().contains(name)).findFirst();
    int runningMaps = runningOf(name, Pass.Kind.MAP);
    int runningReduces = runningOf(name, Pass.Kind.REDUCE);
    boolean isFinished =
        step.isCurrent()
            && runningMaps + runningReduces == 0
            && !hasStagesToCome
            && loop.map(LoopState::hasEnded).orElse(true);
    TaskCounts maps = step.counts(Pass.Kind.MAP, runningMaps, isFinished);
    TaskCounts reduces = step.counts(Pass.Kind.REDUCE, runningReduces, isFinished);
    Phase phase = isFinished ? Phase.SUCCEEDED : phaseOf(step, maps, reduces);
    return new StepProgress(
        name,
        phase,
        phase == Phase.PENDING ? null : loop.map(LoopState::round).orElse(null),
        maps,
        reduces);
  }

  private static Phase phaseOf(StepState step, TaskCounts maps, TaskCounts reduces) {
    if (maps.running() + maps.succeeded() + maps.retried() == 0 && !step.hasFailedAttempt) {
      return Phase.PENDING;
    }
    return reduces.total() > 0 && maps.succeeded() == maps.total() ? Phase.REDUCING : Phase.MAPPING;
  }

  private int runningOf(String step, Pass.Kind kind) {
    return running.elementSet().stream()
        .filter(
            stage ->
                stage.passes().stream()
                    .anyMatch(pass -> pass.step().equals(step) && pass.kind() == kind))
        .mapToInt(running::count)
        .sum();
  }

  private static TaskCounts sum(List<StepProgress> steps, Function<StepProgress, TaskCounts> kind) {
    return steps.stream().map(kind).reduce(TaskCounts.NONE, TaskCounts::plus);
  }
}
