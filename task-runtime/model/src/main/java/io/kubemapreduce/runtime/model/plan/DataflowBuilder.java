package io.kubemapreduce.runtime.model.plan;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.StageId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Cuts steps into stages: a map stage for each input, and a reduce stage that reads them all. A map
 * that is the only reader of a reduce runs in that reduce's tasks, so what passes between the two
 * never leaves the pod.
 */
public final class DataflowBuilder {
  private final List<StepPlan> steps;
  private final TaskPolicy policy;
  private final List<String> names;

  /** For each step of a loop, all of that loop's steps. */
  private final Map<String, List<StepPlan>> loopsByStep = new HashMap<>();

  private final Map<StageId, Stage> stages = new LinkedHashMap<>();
  private final Map<Role, Integer> nextNumbers = new EnumMap<>(Role.class);
  private final Map<String, StageId> reduces = new HashMap<>();

  /** Takes steps that read only earlier ones, and whose loops do not overlap. */
  public DataflowBuilder(List<StepPlan> steps, TaskPolicy policy) {
    this(steps, policy, 1);
  }

  DataflowBuilder(List<StepPlan> steps, TaskPolicy policy, int firstNumber) {
    this.steps = steps;
    this.policy = policy;
    names = steps.stream().map(StepPlan::name).toList();
    nextNumbers.put(Role.MAP, firstNumber);
    nextNumbers.put(Role.REDUCE, firstNumber);
    for (StepPlan step : steps) {
      if (step.repeat() != null) {
        List<StepPlan> body =
            steps.subList(names.indexOf(step.repeat().from()), names.indexOf(step.name()) + 1);
        body.forEach(member -> loopsByStep.put(member.name(), body));
      }
    }
  }

  /** Takes the loops' {@link Loop#saveEvery}. It may be called once. */
  public Dataflow build(int saveEvery) {
    List<Loop> loops = new ArrayList<>();
    for (StepPlan step : steps) {
      if (step.repeat() != null) {
        loops.add(addLoop(loopOf(step.name()), step.repeat(), saveEvery));
      } else if (loopOf(step.name()).isEmpty()) {
        addReduce(step, addMaps(step));
      }
    }
    return new Dataflow(
        steps.stream().map(StepPlan::toStep).toList(), List.copyOf(stages.values()), loops);
  }

  private Loop addLoop(List<StepPlan> body, StepPlan.Repeat repeat, int saveEvery) {
    List<String> members = body.stream().map(StepPlan::name).toList();
    List<StageId> firstMaps = addMaps(body.get(0));
    StageId carry =
        add(new Source.Result(members.get(members.size() - 1)), mapPass(body.get(0), 0));
    List<StageId> once = new ArrayList<>(firstMaps.subList(1, firstMaps.size()));
    addReduce(body.get(0), firstMaps);
    for (StepPlan step : body.subList(1, body.size())) {
      List<StageId> maps = addMaps(step);
      // A mapper may look into any of its step's files, so one that changes is a change of every
      // input.
      if (Collections.disjoint(step.files().values(), members)) {
        IntStream.range(0, maps.size())
            .filter(input -> !members.contains(step.toStep().inputs().get(input)))
            .forEach(input -> once.add(maps.get(input)));
      }
      addReduce(step, maps);
    }
    body.stream()
        .filter(step -> step.output() != null)
        .forEach(
            step ->
                add(
                    new Source.Result(step.name()),
                    new Pass(step.name(), Pass.Kind.PUBLISH, 0, Sink.Result.UNREAD)));
    return new Loop(
        members, repeat.rounds(), repeat.untilZero(), firstMaps.get(0), carry, once, saveEvery);
  }

  private List<StageId> addMaps(StepPlan step) {
    List<StageId> maps = new ArrayList<>();
    for (Source input : step.inputs()) {
      Pass pass = mapPass(step, maps.size());
      if (input instanceof Source.Result result && runsWithReduceOf(result.step(), step)) {
        StageId reduce = requireNonNull(reduces.get(result.step()));
        stages.computeIfPresent(reduce, (id, stage) -> stage.followedBy(pass));
        maps.add(reduce);
      } else {
        maps.add(add(input, pass));
      }
    }
    return maps;
  }

  private void addReduce(StepPlan step, List<StageId> maps) {
    if (step.shuffle().partitions() > 0) {
      reduces.put(
          step.name(),
          add(
              new Source.Shuffle(maps),
              new Pass(step.name(), Pass.Kind.REDUCE, 0, resultOf(step))));
    }
  }

  private StageId add(Source source, Pass pass) {
    Role role =
        source instanceof Source.Shuffle || source instanceof Source.Result
            ? Role.REDUCE
            : Role.MAP;
    StageId id = new StageId(role, nextNumbers.merge(role, 1, Integer::sum) - 1);
    stages.put(id, new Stage(id, source, List.of(pass), policy));
    return id;
  }

  private Pass mapPass(StepPlan step, int input) {
    return new Pass(
        step.name(),
        Pass.Kind.MAP,
        input,
        step.shuffle().partitions() > 0 ? step.shuffle() : resultOf(step));
  }

  private Sink.Result resultOf(StepPlan step) {
    List<StepPlan> readers = readersOf(step);
    return new Sink.Result(
        isFile(step) || readers.stream().anyMatch(reader -> !reader.isJava()),
        readers.stream().anyMatch(StepPlan::isJava),
        step.output() != null && !loopOf(step.name()).isEmpty());
  }

  /** Whether a reader's map can follow a step's reduce at once, in the same task. */
  private boolean runsWithReduceOf(String name, StepPlan reader) {
    int position = names.indexOf(name);
    StepPlan step = steps.get(position);
    boolean isOnlyReader =
        readersOf(step).size() == 1 && !isFile(step) && !resultOf(step).holdsFiles();
    boolean runsAsOften = loopOf(name).equals(loopOf(reader.name()));
    boolean hasItsFilesByThen =
        reader.files().values().stream().allMatch(file -> names.indexOf(file) < position);
    return reduces.containsKey(name) && isOnlyReader && runsAsOften && hasItsFilesByThen;
  }

  /** Returns a step once for each of its inputs that is another's result. */
  private List<StepPlan> readersOf(StepPlan step) {
    List<StepPlan> readers = new ArrayList<>();
    steps.forEach(
        other -> readers.addAll(Collections.nCopies(other.timesReading(step.name()), other)));
    if (step.repeat() != null) {
      readers.add(loopOf(step.name()).get(0));
    }
    return readers;
  }

  private boolean isFile(StepPlan step) {
    return steps.stream().anyMatch(other -> other.files().containsValue(step.name()));
  }

  private List<StepPlan> loopOf(String step) {
    return loopsByStep.getOrDefault(step, List.of());
  }
}
