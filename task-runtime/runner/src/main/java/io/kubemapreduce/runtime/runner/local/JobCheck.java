package io.kubemapreduce.runtime.runner.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.engine.planning.Samples;
import io.kubemapreduce.runtime.engine.planning.StagePlanner;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.JobPlan;
import io.kubemapreduce.runtime.model.plan.OutputOptions;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.TaskSettings;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a job on a sample in several ways that must all give one answer. */
public final class JobCheck {
  private static final long SAMPLE_BYTES = 128 << 10;
  private static final long AMPLE_SORT_BYTES = 32 << 20;

  /** Makes a Java combiner meet its own results, from spill after spill. */
  private static final long SCANT_SORT_BYTES = 32 << 10;

  private static final int MAX_QUOTED_LENGTH = 200;

  /** Splits vary first, so that the combiner is not blamed for what they do. */
  private static final List<Trial> TRIALS =
      List.of(
          new Trial(0, 0),
          new Trial(0, 1),
          new Trial(0, 3),
          new Trial(1, 0),
          new Trial(1, 1),
          new Trial(1, 2),
          new Trial(3, 3));

  /**
   * One way to run the job.
   *
   * @param splitsPerFile with 0, all files make one split
   */
  private record Trial(int combinerPasses, int splitsPerFile) {}

  private final JobSpec spec;
  private final LocalSettings settings;

  public JobCheck(JobSpec spec, LocalSettings settings) {
    this.spec = spec;
    this.settings = settings;
  }

  /** Returns what is wrong with the job, if anything is. The listener hears of each trial. */
  public Optional<String> run(Consumer<String> listener) throws IOException, InterruptedException {
    SortedMap<String, List<String>> first = null;
    for (Trial trial : TRIALS) {
      listener.accept("Trying " + describe(trial));
      try (Scratch scratch = settings.newScratch()) {
        Path output = scratch.newPath("output");
        long sortBytes = trial.combinerPasses() > 1 ? SCANT_SORT_BYTES : AMPLE_SORT_BYTES;
        Progress end =
            new LocalRun(spec, settings, sortBytes)
                .run(
                    (plan, planner) -> rewrite(plan.writingTo(Location.of(output)), planner, trial),
                    progress -> {});
        if (end.phase() != Phase.SUCCEEDED) {
          return Optional.of("The job fails with " + describe(trial) + ". " + end.message());
        }
        SortedMap<String, List<String>> answer = valuesByKey(output);
        first = requireNonNullElse(first, answer);
        if (!answer.equals(first)) {
          return Optional.of(difference(first, answer, trial));
        }
      }
    }
    return Optional.empty();
  }

  /** Returns the plan on a sample of its input, and with its output as plain text. */
  private static JobPlan rewrite(JobPlan whole, StagePlanner planner, Trial trial)
      throws IOException {
    JobPlan plan =
        whole.withPrograms(
            program ->
                program.withSettings(
                    new TaskSettings(
                        Lists.transform(
                            program.settings().inputs(), input -> input.sampling(SAMPLE_BYTES)),
                        OutputOptions.DEFAULT,
                        program.settings().parameters(),
                        trial.combinerPasses())));
    return new JobPlan(planner.listInputs(plan, ThreadCluster.NODES), plan.programs())
        .withStages(
            stage ->
                stage.source() instanceof Source.Splits all
                    ? stage.withSource(
                        new Source.Splits(
                            Samples.of(all.splits(), plan.inputOf(stage), trial.splitsPerFile())))
                    : stage);
  }

  /** Leaves out the order of lines and their part files, which rightly follow the splits. */
  private SortedMap<String, List<String>> valuesByKey(Path output) throws IOException {
    int keyFields = spec.streaming() == null ? 1 : spec.streaming().keyFieldsOrDefault();
    SortedMap<String, List<String>> values = new TreeMap<>();
    for (SuccessMarker.File part :
        Json.read(Files.readAllBytes(output.resolve(OutputFolder.MARKER)), SuccessMarker.class)
            .files()) {
      String folder = part.name().substring(0, part.name().lastIndexOf('/') + 1);
      for (String line : Files.readAllLines(output.resolve(part.name()), ISO_8859_1)) {
        List<String> fields = Splitter.on('\t').limit(keyFields + 1).splitToList(line);
        String key = String.join("\t", fields.subList(0, Math.min(keyFields, fields.size())));
        values
            .computeIfAbsent(folder + key, unseen -> new ArrayList<>())
            .add(fields.size() > keyFields ? fields.get(keyFields) : "");
      }
    }
    values.values().forEach(Collections::sort);
    return values;
  }

  private static String difference(
      SortedMap<String, List<String>> first, SortedMap<String, List<String>> other, Trial trial) {
    String key =
        Stream.concat(first.keySet().stream(), other.keySet().stream())
            .filter(any -> !Objects.equals(first.get(any), other.get(any)))
            .findFirst()
            .orElseThrow();
    return "The answer changes. The key %s has%n  %s with %s, but%n  %s with %s.%n%s"
        .formatted(
            quote(List.of(key)),
            quote(first.get(key)),
            describe(TRIALS.get(0)),
            quote(other.get(key)),
            describe(trial),
            trial.combinerPasses() == 0
                ? "The job must not depend on where splits end, on the time or on chance."
                : "A combiner may run any number of times. For a mean, combine sums and counts.");
  }

  private static String quote(@Nullable List<String> values) {
    if (values == null) {
      return "no line";
    }
    String text = new String(String.join("\", \"", values).getBytes(ISO_8859_1), UTF_8);
    return '"' + Ascii.truncate(text, MAX_QUOTED_LENGTH, "...") + '"';
  }

  private static String describe(Trial trial) {
    String combiner =
        switch (trial.combinerPasses()) {
          case 0 -> "no combiner";
          case 1 -> "the combiner once";
          default -> "the combiner repeatedly";
        };
    return combiner
        + switch (trial.splitsPerFile()) {
          case 0 -> " and one split";
          case 1 -> " and a split for each file";
          default -> " and " + trial.splitsPerFile() + " splits for each file";
        };
  }
}
