package io.kubemapreduce.runtime.coordinator.simulation;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.SplitGroups;
import io.kubemapreduce.runtime.model.plan.StepPlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a job's steps mean, worked out one step and one round after another, as the manual says. It
 * knows nothing of stages.
 */
final class Meaning {
  /** What each share reads: its step's files, and then its records. */
  final Map<PassId.Share, List<PassId.Share>> reads = new HashMap<>();

  final SetMultimap<PassId, PassId> readers = HashMultimap.create();

  /** Each pass as often as it has shares. */
  final Multiset<PassId> passes = HashMultiset.create();

  /** The maps of inputs that a loop does not change. */
  final Set<PassId> mappedOnce = new HashSet<>();

  /** The last round of each step of a loop. */
  final Map<String, Integer> lastRounds = new HashMap<>();

  /** Whether a counter that ends a loop is never mentioned, or never 0. */
  boolean failsUntilZero;

  private final List<StepPlan> steps;
  private final ModelProgram program;
  private final ToLongFunction<PassId.Share> noise;
  private final Map<PassId.Share, Long> outputs = new HashMap<>();
  private final Map<String, List<PassId.Share>> results = new HashMap<>();
  private Map<String, Long> previousCounters = Map.of();
  private Map<String, Long> counters = new HashMap<>();
  private final Map<String, Long> countedOnce = new HashMap<>();

  /** Takes what a program that is not deterministic has added to each output. */
  Meaning(List<StepPlan> steps, ModelProgram program, ToLongFunction<PassId.Share> noise) {
    this.steps = steps;
    this.program = program;
    this.noise = noise;
    for (StepPlan step : steps) {
      if (step.repeat() != null) {
        repeat(step.repeat(), loopOf(step.name()));
      } else if (loopOf(step.name()).isEmpty()) {
        run(step, step.inputs(), 0, input -> false);
      }
    }
  }

  /** Returns the names of the steps of a step's loop, or none. */
  List<String> loopOf(String name) {
    List<String> names = steps.stream().map(StepPlan::name).toList();
    return steps.stream()
        .filter(step -> step.repeat() != null)
        .map(
            step ->
                names.subList(names.indexOf(step.repeat().from()), names.indexOf(step.name()) + 1))
        .filter(loop -> loop.contains(name))
        .findFirst()
        .orElse(List.of());
  }

  /** Returns the content of an output's files, by their names. */
  Map<String, Long> filesIn(Location folder) {
    StepPlan step =
        Iterables.find(
            steps, each -> each.output() != null && each.output().folder().equals(folder));
    Map<String, Long> files = new TreeMap<>();
    for (PassId.Share part : results.get(step.name())) {
      String kind = step.inputs().size() == 1 ? "m" : "m-%02d".formatted(part.pass().input());
      files.put(
          "part-%s-%05d".formatted(step.shuffle().partitions() > 0 ? "r" : kind, part.index()),
          outputs.get(part));
    }
    return files;
  }

  int count(String step, Pass.Kind kind) {
    return (int)
        passes.stream().filter(pass -> pass.step().equals(step) && pass.kind() == kind).count();
  }

  private void repeat(StepPlan.Repeat repeat, List<String> loop) {
    List<StepPlan> body = steps.stream().filter(step -> loop.contains(step.name())).toList();
    int round = 0;
    countedOnce.clear();
    do {
      counters = new HashMap<>(countedOnce);
      round++;
      for (StepPlan step : body) {
        boolean isFirst = step.name().equals(repeat.from());
        List<Source> inputs = new ArrayList<>(step.inputs());
        if (isFirst && round > 1) {
          inputs.set(0, new Source.Result(Iterables.getLast(loop)));
        }
        run(
            step,
            inputs,
            round,
            input ->
                !(isFirst && input == 0)
                    && !(inputs.get(input) instanceof Source.Result result
                        && loop.contains(result.step()))
                    && Collections.disjoint(step.files().values(), loop));
        lastRounds.put(step.name(), round);
      }
      previousCounters = counters;
      failsUntilZero |=
          repeat.untilZero() != null && round == 1 && !counters.containsKey(repeat.untilZero());
    } while (round < repeat.rounds() && (repeat.untilZero() == null || isLeft(repeat)));
    failsUntilZero |= repeat.untilZero() != null && isLeft(repeat);
    previousCounters = Map.of();
    body.stream().filter(step -> step.output() != null).forEach(this::publish);
  }

  private boolean isLeft(StepPlan.Repeat repeat) {
    return counters.getOrDefault(repeat.untilZero(), 0L) != 0;
  }

  private void run(StepPlan step, List<Source> inputs, int round, IntPredicate isUnchanging) {
    List<PassId.Share> mapped = new ArrayList<>();
    for (int input = 0; input < inputs.size(); input++) {
      PassId pass =
          new PassId(step.name(), Pass.Kind.MAP, input, isUnchanging.test(input) ? 1 : round);
      if (isUnchanging.test(input)) {
        mappedOnce.add(pass);
      }
      if (pass.round() == round) {
        map(step, pass, inputs.get(input));
      }
      IntStream.range(0, passes.count(pass)).mapToObj(pass::share).forEach(mapped::add);
    }
    List<PassId.Share> reduced =
        IntStream.range(0, step.shuffle().partitions())
            .mapToObj(new PassId(step.name(), Pass.Kind.REDUCE, 0, round)::share)
            .toList();
    reduced.forEach(share -> compute(step, share, null, mapped));
    results.put(step.name(), reduced.isEmpty() ? mapped : reduced);
  }

  private void map(StepPlan step, PassId pass, Source source) {
    if (source instanceof Source.Result result) {
      results.get(result.step()).forEach(part -> compute(step, nextOf(pass), null, List.of(part)));
    } else {
      Source.Splits input = (Source.Splits) source;
      SplitGroups groups = input.groups();
      boolean joins = groups != null && ModelProgram.shrinks(input.splits().get(groups.probe()));
      (joins ? joined(input.splits(), groups) : input.splits())
          .forEach(split -> compute(step, nextOf(pass), split, List.of()));
    }
  }

  private static List<Split> joined(List<Split> splits, SplitGroups groups) {
    Iterator<Split> rest = splits.iterator();
    return Stream.concat(Collections.nCopies(groups.singles(), 1).stream(), groups.sizes().stream())
        .map(
            size ->
                new Split(
                    Stream.generate(rest::next)
                        .limit(size)
                        .flatMap(split -> split.chunks().stream())
                        .toList(),
                    List.of()))
        .toList();
  }

  private void publish(StepPlan step) {
    PassId pass = new PassId(step.name(), Pass.Kind.PUBLISH, 0, 0);
    results.get(step.name()).forEach(part -> add(nextOf(pass), List.of(part)));
  }

  private void compute(StepPlan step, PassId.Share share, Split split, List<PassId.Share> records) {
    List<PassId.Share> input = new ArrayList<>();
    step.files().values().forEach(file -> input.addAll(results.get(file)));
    input.addAll(records);
    add(share, input);
    long output =
        program.outputOf(share, split, Lists.transform(input, outputs::get), previousCounters);
    outputs.put(share, output + noise.applyAsLong(share));
    program
        .countersOf(share.pass(), output)
        .forEach(
            (name, value) -> {
              counters.merge(ModelProgram.GROUP + "." + name, value, Long::sum);
              if (mappedOnce.contains(share.pass())) {
                countedOnce.merge(ModelProgram.GROUP + "." + name, value, Long::sum);
              }
            });
  }

  private void add(PassId.Share share, List<PassId.Share> input) {
    passes.add(share.pass());
    reads.put(share, input);
    input.forEach(read -> readers.put(read.pass(), share.pass()));
  }

  private PassId.Share nextOf(PassId pass) {
    return pass.share(passes.count(pass));
  }
}
