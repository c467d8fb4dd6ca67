package io.kubemapreduce.runtime.coordinator.simulation;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.SplitGroups;
import io.kubemapreduce.runtime.model.plan.StepPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A seed's small job, as its owner would write it: steps, their inputs and files, and loops. */
final class RandomSteps {
  static final String PROGRAM = "model";

  /** It is hidden, so that readers of the whole bucket see only the last output. */
  static final Location EARLIER_OUTPUTS = Location.parse("s3://results/_steps");

  static final int MAX_ROUNDS = 7;
  private static final int MAX_STEPS = 5;

  private final Random random;
  private final int nodes;
  private final JobId job;
  private final Destination.Mode mode;
  private final List<StepPlan> steps = new ArrayList<>();

  RandomSteps(Random random, int nodes, JobId job, Destination.Mode mode) {
    this.mode = mode;
    this.random = random;
    this.nodes = nodes;
    this.job = job;
  }

  /** Returns the one step of a job that names none. */
  List<StepPlan> plain(boolean mayGroup) {
    Source.Splits input = splits(random.nextInt(1, 7));
    Sink.Shuffle shuffle = shuffle();
    boolean groups =
        mayGroup && shuffle.partitions() > 0 && input.splits().size() > 3 && random.nextBoolean();
    return List.of(
        new StepPlan(
            "",
            PROGRAM,
            false,
            List.of(groups ? grouped(input) : input),
            Map.of(),
            shuffle,
            outputIn(FaultSimulation.OUTPUT),
            null));
  }

  List<StepPlan> named() {
    int count = random.nextInt(1, MAX_STEPS + 1);
    while (steps.size() < count) {
      boolean isLoop = random.nextInt(3) == 0;
      String from = nextName();
      for (int left = isLoop ? random.nextInt(1, Math.min(3, count - steps.size()) + 1) : 1;
          left > 0;
          left--) {
        add(steps.size() == count - 1, isLoop && left == 1 ? repeat(from) : null);
      }
    }
    return List.copyOf(steps);
  }

  private void add(boolean isLast, StepPlan.Repeat repeat) {
    List<Source> inputs = new ArrayList<>();
    do {
      inputs.add(input());
    } while (inputs.size() < 3 && random.nextInt(3) == 0);
    Map<String, String> files = new TreeMap<>();
    while (!steps.isEmpty() && files.size() < 2 && random.nextInt(4) == 0) {
      files.put("file-" + files.size(), earlierStep());
    }
    Destination output = null;
    if (isLast || random.nextInt(4) == 0) {
      output = outputIn(isLast ? FaultSimulation.OUTPUT : EARLIER_OUTPUTS.child(nextName()));
    }
    steps.add(
        new StepPlan(
            nextName(), PROGRAM, random.nextBoolean(), inputs, files, shuffle(), output, repeat));
  }

  private StepPlan.Repeat repeat(String from) {
    if (random.nextBoolean()) {
      return new StepPlan.Repeat(from, random.nextInt(1, MAX_ROUNDS + 1), null);
    }
    return new StepPlan.Repeat(
        from,
        MAX_ROUNDS - random.nextInt(2),
        random.nextInt(20) == 0 ? "model.misspelt" : ModelProgram.LEFT);
  }

  private Source input() {
    return steps.isEmpty() || random.nextInt(3) == 0
        ? splits(random.nextInt(12) == 0 ? 0 : random.nextInt(1, 3))
        : new Source.Result(earlierStep());
  }

  private String earlierStep() {
    return steps.get(random.nextBoolean() ? steps.size() - 1 : random.nextInt(steps.size())).name();
  }

  private Sink.Shuffle shuffle() {
    return new Sink.Shuffle(random.nextInt(4), false);
  }

  private Destination outputIn(Location folder) {
    return new Destination(folder, job, List.of(), mode);
  }

  private String nextName() {
    return Character.toString('a' + steps.size());
  }

  /** Only splits that no node holds are grouped. */
  private Source grouped(Source.Splits input) {
    List<Split> splits =
        input.splits().stream().map(split -> split.withHolders(List.of())).toList();
    return new Source.Splits(
        splits,
        null,
        null,
        new SplitGroups(
            2, random.nextInt(2), splits.size() == 4 ? List.of(2) : List.of(2, splits.size() - 4)));
  }

  private Source.Splits splits(int count) {
    List<Split> splits = new ArrayList<>();
    while (splits.size() < count) {
      int holder = random.nextInt(nodes);
      splits.add(
          ModelCluster.split(
              splits.size(),
              random.nextInt(1, 100),
              List.of("node-" + holder, "node-" + (holder + 1) % nodes)));
    }
    return new Source.Splits(splits);
  }
}
