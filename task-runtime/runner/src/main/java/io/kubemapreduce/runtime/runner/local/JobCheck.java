package io.kubemapreduce.runtime.runner.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.OutputSpec;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Step;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a job on a sample in several ways that must all give one answer. */
public final class JobCheck {
  /**
   * Enough to show what a round does with the one before, and for most loops to converge on a
   * sample.
   */
  private static final int FEW_ROUNDS = 10;

  /**
   * Later rounds may even out what differs after a few, so a fault must also show after this many.
   */
  private static final int MANY_ROUNDS = 50;

  /** How many rounds are gone through, one by one, for the one in which a difference begins. */
  private static final int TRACED_ROUNDS = 3;

  private static final int MAX_QUOTED_LENGTH = 200;
  private static final SampleRun PLAIN = new SampleRun(0, 0);

  /** Splits vary first, so that the combiner is not blamed for what they do. */
  private static final List<SampleRun> TRIALS =
      List.of(
          PLAIN,
          new SampleRun(0, 1),
          new SampleRun(0, 3),
          new SampleRun(1, 0),
          new SampleRun(1, 1),
          new SampleRun(1, 2),
          new SampleRun(3, 3));

  /** A trial beside the plain run, with the same limit on rounds. */
  private record Comparison(SampleRun trial, SampleRun.Answer plain, SampleRun.Answer tried) {
    boolean hasFailed() {
      return plain.hasFailed() || tried.hasFailed();
    }

    boolean agrees() {
      return !hasFailed() && plain.results().equals(tried.results());
    }

    boolean differsIn(String step) {
      return !Objects.equals(plain.results().get(step), tried.results().get(step));
    }

    Map<String, Integer> cutLoops() {
      Map<String, Integer> loops = new LinkedHashMap<>(plain.cutLoops());
      loops.putAll(tried.cutLoops());
      return loops;
    }
  }

  private final JobSpec spec;
  private final LocalSettings settings;

  /** By the limit on rounds. */
  private final Map<Integer, SampleRun.Answer> plainAnswers = new HashMap<>();

  public JobCheck(JobSpec spec, LocalSettings settings) {
    this.spec = spec;
    this.settings = settings;
  }

  /**
   * Returns what is wrong with the job, if anything is. The listener hears of each trial, and of
   * loops that were stopped early.
   */
  public Optional<String> run(Consumer<String> listener) throws IOException, InterruptedException {
    Map<String, Integer> cutLoops = new LinkedHashMap<>();
    for (SampleRun trial : TRIALS) {
      listener.accept("Trying " + trial);
      Comparison found = compare(trial, FEW_ROUNDS);
      if (!found.agrees() && found.cutLoops().keySet().stream().anyMatch(this::allowsMoreRounds)) {
        listener.accept("Trying that again, with up to " + MANY_ROUNDS + " rounds");
        found = compare(trial, MANY_ROUNDS);
      }
      if (!found.agrees()) {
        return Optional.of(
            (found.hasFailed() ? failure(found) : difference(found))
                + (found.cutLoops().isEmpty()
                    ? ""
                    : System.lineSeparator()
                        + describe(found.cutLoops())
                        + " If the job relies on the rounds after that, this may be no fault."));
      }
      found.cutLoops().forEach(cutLoops::putIfAbsent);
    }
    if (!cutLoops.isEmpty()) {
      listener.accept(describe(cutLoops));
    }
    return Optional.empty();
  }

  private Comparison compare(SampleRun trial, int maxRounds)
      throws IOException, InterruptedException {
    SampleRun.Answer plain = plainAnswers.get(maxRounds);
    if (plain == null) {
      plain = PLAIN.run(spec, settings, maxRounds);
      plainAnswers.put(maxRounds, plain);
    }
    return new Comparison(
        trial,
        plain,
        trial.equals(PLAIN) || plain.hasFailed() ? plain : trial.run(spec, settings, maxRounds));
  }

  private boolean allowsMoreRounds(String lastStep) {
    return spec.stepsOrDefault().stream()
        .anyMatch(
            step ->
                step.name().equals(lastStep)
                    && requireNonNull(step.repeat()).rounds() > FEW_ROUNDS);
  }

  private static String failure(Comparison found) {
    return "The job fails with %s. %s"
        .formatted(
            found.plain().hasFailed() ? PLAIN : found.trial(), found.tried().end().message());
  }

  private String difference(Comparison found) throws IOException, InterruptedException {
    String step =
        found.plain().results().keySet().stream()
            .filter(found::differsIn)
            .findFirst()
            .orElseThrow();
    String change =
        step.isEmpty()
            ? "The answer changes. " + firstKey(found, step)
            : "The output of the step %s changes. %s%s"
                .formatted(step, firstKey(found, step), origin(found.trial(), step));
    return change
        + (found.trial().combinerPasses() == 0
            ? "The job must not depend on where splits end, on the time or on chance."
            : "A combiner may run any number of times. For a mean, combine sums and counts.");
  }

  /**
   * Says where the difference in a step's output begins. This takes runs of its own, in which every
   * step has an output. They never decide the verdict, since partial results may rightly differ.
   */
  private String origin(SampleRun trial, String published)
      throws IOException, InterruptedException {
    Dataflow dataflow = settings.compilerOf(spec).plan().dataflow();
    if (dataflow.steps().size() == 1) {
      return "";
    }
    // A run puts each output in its scratch directory, so these only have to lie apart.
    String unused = "/" + UUID.randomUUID() + "/";
    JobSpec open =
        SampleRun.withSteps(
            spec,
            step ->
                dataflow.step(step.name()).output() != null
                    ? step
                    : Json.with(step, "output", OutputSpec.at(unused + step.name())));
    List<Integer> limits =
        dataflow.loops().isEmpty()
            ? List.of(1)
            : IntStream.concat(IntStream.rangeClosed(1, TRACED_ROUNDS), IntStream.of(FEW_ROUNDS))
                .boxed()
                .toList();
    for (int rounds : limits) {
      Comparison found =
          new Comparison(
              trial, PLAIN.run(open, settings, rounds), trial.run(open, settings, rounds));
      if (!found.hasFailed() && found.differsIn(published)) {
        String first = firstToDiffer(dataflow, published, found);
        boolean isInLoop = dataflow.loops().stream().anyMatch(loop -> loop.steps().contains(first));
        if (isInLoop && rounds > TRACED_ROUNDS) {
          // By now the difference may have gone round the loop, to steps that are not at fault.
          return "It begins in the loop that has the step %s, after round %d.%n"
              .formatted(first, TRACED_ROUNDS);
        }
        return first.equals(published) && !isInLoop
            ? "It begins in that step.%n".formatted()
            : "It begins in the step %s%s. %s"
                .formatted(first, isInLoop ? ", by round " + rounds : "", firstKey(found, first));
      }
    }
    return "";
  }

  /**
   * Goes upstream for as long as results differ, and so passes over one that its reader evens out.
   */
  private static String firstToDiffer(Dataflow dataflow, String name, Comparison found) {
    Step step = dataflow.step(name);
    return dataflow.steps().stream()
        .map(Step::name)
        .filter(earlier -> step.inputs().contains(earlier) || step.files().containsValue(earlier))
        .filter(found::differsIn)
        .findFirst()
        .map(earlier -> firstToDiffer(dataflow, earlier, found))
        .orElse(name);
  }

  private static String firstKey(Comparison found, String step) {
    SortedMap<String, List<String>> first = requireNonNull(found.plain().results().get(step));
    SortedMap<String, List<String>> other = requireNonNull(found.tried().results().get(step));
    String key =
        Stream.concat(first.keySet().stream(), other.keySet().stream())
            .filter(any -> !Objects.equals(first.get(any), other.get(any)))
            .findFirst()
            .orElseThrow();
    return "The key %s has%n  %s with %s, but%n  %s with %s.%n"
        .formatted(
            quote(List.of(key)),
            quote(first.get(key)),
            PLAIN,
            quote(other.get(key)),
            found.trial());
  }

  private static String describe(Map<String, Integer> cutLoops) {
    return cutLoops.entrySet().stream()
        .map(
            loop ->
                "The check stopped the loop that ends with %s after round %d."
                    .formatted(loop.getKey(), loop.getValue()))
        .collect(Collectors.joining(" "));
  }

  private static String quote(@Nullable List<String> values) {
    if (values == null) {
      return "no line";
    }
    String text = new String(String.join("\", \"", values).getBytes(ISO_8859_1), UTF_8);
    return '"' + Ascii.truncate(text, MAX_QUOTED_LENGTH, "...") + '"';
  }
}
