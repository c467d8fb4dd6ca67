package io.kubemapreduce.runtime.runner.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Futures;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.protocol.KeptOutput;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs an incremental job night after night, with random changes and faults, and compares each
 * result with those of two full runs. A model says which maps must have been reused.
 */
class IncrementalPropertyTest {
  private static final long SEED = Long.getLong("fuzz.seed", 1);

  /** The nights of each shape of job. */
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 4);

  private static final long SORT_BYTES = 4 << 20;

  private enum FaultBetweenRuns {
    KEPT_TRUNCATED,
    KEPT_FLIPPED,
    KEPT_SWAPPED,
    KEPT_DELETED,
    HISTORY,
    PART_FILE
  }

  /** The programs source a file, which is empty unless one of these is to strike. */
  private enum FaultInRun {
    FAILS_ONCE("if rm $FAULTS/once 2>/dev/null; then exit 3; fi"),
    FAILS("exit 3"),
    FAILS_BUT_ONCE("if ! rm $FAULTS/once 2>/dev/null; then exit 3; fi"),
    IS_ABORTED("if ! rm $FAULTS/once 2>/dev/null; then touch $FAULTS/hangs; exec sleep 600; fi");

    private final String command;

    FaultInRun(String command) {
      this.command = command;
    }
  }

  /** What the model knows of a kept output that is sound. */
  private record Kept(List<Object> causes, Object output) {}

  @TempDir private Path directory;
  private final List<String> diary = new ArrayList<>();
  private final Map<String, Kept> sound = new HashMap<>();
  private Random random;
  private JobRunner jobs;
  private NightlyInput input;
  private NightlyJob job;
  private NightlyOutput output;

  /**
   * The settings and files that the result came from, while the next run could take it as it is.
   */
  private List<Object> resultsCauses = List.of();

  private Set<String> resultsKept = Set.of();

  @ParameterizedTest
  @EnumSource(NightlyJob.Shape.class)
  void theOutputAlwaysEqualsThatOfAFullRun(NightlyJob.Shape shape) throws Exception {
    random = new Random(new SplittableRandom(31 * SEED + shape.name().hashCode()).nextLong());
    jobs = new JobRunner(directory);
    input = new NightlyInput(directory, random, shape.readsSide());
    job = new NightlyJob(directory, shape, random);
    output = new NightlyOutput(directory.resolve("out"));
    clearFaults();
    try {
      runAndCompare(true);
      for (int night = 1; night <= ROUNDS; night++) {
        diary.add("night " + night);
        passANight();
      }
    } catch (AssertionError | Exception e) {
      throw new AssertionError(
          "-Dfuzz.seed=%d, %s: %s".formatted(SEED, job.settings(), String.join("; ", diary)), e);
    }
  }

  private void passANight() throws Exception {
    // A change to the settings runs most maps, and would hide a file's change that went unnoticed.
    int kind = random.nextInt(10);
    for (int i = kind < 5 ? 1 + random.nextInt(2) : 0; i > 0; i--) {
      diary.add(input.apply(pick(NightlyInput.Change.values())));
    }
    if (kind >= 4 && kind < 9) {
      diary.add(job.turnAKnob());
    }
    if (random.nextInt(3) == 0) {
      strike(pick(FaultBetweenRuns.values()));
    }
    if (random.nextInt(4) == 0) {
      runWith(pick(FaultInRun.values()));
      // What a failed run has kept must not pass for the output of what comes next.
      if (random.nextInt(3) == 0) {
        diary.add(job.turnAKnob());
      }
    }
    boolean isIncremental = random.nextInt(12) > 0;
    diary.add(isIncremental ? "run" : "run that is not incremental");
    runAndCompare(isIncremental);
  }

  private void runAndCompare(boolean isIncremental) throws Exception {
    RunRecord run = run(isIncremental, () -> jobs.run(job.yaml("out", isIncremental)));
    NightlyOutput fresh = new NightlyOutput(directory.resolve("fresh"));
    RunRecord full = runInto(fresh, isIncremental);
    assertThat(run.end().phase())
        .as("%s / %s", run.end().message(), full.end().message())
        .isEqualTo(full.end().phase());
    if (!run.hasSucceeded()
        && run.end().message().contains("skip.records")
        && job.allowBadRecords()) {
      diary.add("too many bad records, so again with a higher limit");
      runAndCompare(isIncremental);
      return;
    }
    run.succeeded();
    Map<String, String> files = output.files();
    assertThat(files.keySet()).isEqualTo(fresh.files().keySet());
    fresh
        .files()
        .forEach((name, content) -> assertThat(files.get(name)).as(name).isEqualTo(content));
    assertThat(output.listed()).isEqualTo(fresh.listed());
    assertThat(run.dataCounters()).isEqualTo(full.dataCounters());
    if (isIncremental) {
      RunRecord plain = runInto(fresh, false).succeeded();
      assertThat(output.records()).isNotEmpty().isEqualTo(fresh.records());
      assertThat(run.dataCounters()).isEqualTo(plain.dataCounters());
    }
  }

  private RunRecord runInto(NightlyOutput fresh, boolean isIncremental) throws Exception {
    fresh.delete();
    return RunRecord.of(fresh.last(), () -> jobs.run(job.yaml("fresh", isIncremental)));
  }

  private void runWith(FaultInRun fault) throws Exception {
    String victim = random.nextBoolean() ? "mapper" : "reducer";
    diary.add("run whose " + victim + " " + fault);
    jobs.write("faults/once", "");
    jobs.write(
        "faults/" + victim,
        fault.command.replace("$FAULTS", directory.resolve("faults").toString()));
    run(true, this::runUnlessItHangs);
    clearFaults();
  }

  private Progress runUnlessItHangs() throws IOException {
    LocalRun run = jobs.prepare(job.yaml("out", true), SORT_BYTES);
    Future<Progress> end = Threads.start("job", () -> run.run(progress -> {}));
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofMinutes(2))
        .until(() -> end.isDone() || Files.exists(directory.resolve("faults/hangs")));
    run.abort();
    return Futures.getUnchecked(end);
  }

  private void clearFaults() throws IOException {
    jobs.write("faults/mapper", "");
    jobs.write("faults/reducer", "");
    Files.deleteIfExists(directory.resolve("faults/hangs"));
  }

  /** Makes a run to the lasting output, and holds it to the model. */
  private RunRecord run(boolean isIncremental, Callable<Progress> how) throws Exception {
    Map<String, String> filesBefore = output.files();
    List<String> keptBefore = output.kept();
    List<Object> causes = List.of(job.settings(), input.versionsOf(""), isIncremental);
    RunRecord run = RunRecord.of(output.last(), how);

    assertThat(output.leftovers()).isEmpty();
    if (isIncremental && causes.equals(resultsCauses)) {
      assertThat(run.succeeded().ranTasks()).as("tasks ran, with nothing changed").isFalse();
    }
    Set<String> used = isIncremental ? checkReuse(run) : Set.of();
    if (!run.hasSucceeded()) {
      assertThat(output.files()).isEqualTo(filesBefore);
      assertThat(output.kept()).containsAll(keptBefore).containsAll(used);
      // A map that did not get to report may still have put its files in another form's place.
      sound.values().removeIf(kept -> !kept.output().equals(job.outputOfMaps()));
      return run;
    }
    if (run.ranTasks()) {
      resultsKept = used;
      assertThat(used).hasSize(isIncremental ? run.maps().size() : 0);
      assertThat(output.kept()).containsExactlyInAnyOrderElementsOf(used);
      assertThat(run.count(EngineCounter.MAPS_REUSED))
          .isEqualTo(run.maps().stream().filter(TaskResult::isReused).count());
    } else {
      assertThat(output.kept())
          .isEqualTo(keptBefore.stream().filter(resultsKept::contains).toList());
      assertThat(run.count(EngineCounter.MAPS_REUSED)).isEqualTo(resultsKept.size());
    }
    sound.keySet().retainAll(resultsKept);
    resultsCauses = causes;
    return run;
  }

  /** Returns the names of the kept outputs of the maps that have ended. */
  private Set<String> checkReuse(RunRecord run) throws IOException {
    Map<String, Kept> made = new HashMap<>();
    for (TaskResult map : run.maps()) {
      Chunk chunk = Iterables.getOnlyElement(run.splitOf(map).chunks());
      Kept kept = new Kept(job.causesOf(run.passOf(map), chunk, input), job.outputOfMaps());
      if (sound.containsValue(kept)) {
        assertThat(map.kept().use())
            .as("%s: %s", chunk, map.kept())
            .isEqualTo(KeptOutput.Use.REUSED);
        assertThat(map.count(EngineCounter.BYTES_READ)).isZero();
      }
      made.put(map.kept().name(), kept);
    }
    sound.putAll(made);
    return made.keySet();
  }

  private void strike(FaultBetweenRuns fault) throws IOException {
    diary.add(fault.toString());
    if (fault == FaultBetweenRuns.HISTORY || fault == FaultBetweenRuns.PART_FILE) {
      resultsCauses = List.of();
      harm(
          fault == FaultBetweenRuns.HISTORY
              ? output.history()
              : output.top().resolve(pick(output.files().keySet().toArray(String[]::new))));
      return;
    }
    String[] names = output.kept().toArray(String[]::new);
    for (int i = Math.min(names.length, 1 + random.nextInt(2)); i > 0; i--) {
      String name = pick(output.kept().toArray(String[]::new));
      Path file = output.keptFolder().resolve(name);
      int size = (int) Files.size(file);
      sound.remove(name);
      if (fault == FaultBetweenRuns.KEPT_SWAPPED) {
        String other = pick(names);
        sound.remove(other);
        Damage.swap(file, output.keptFolder().resolve(other));
      } else if (fault == FaultBetweenRuns.KEPT_DELETED || size == 0) {
        Files.delete(file);
      } else if (fault == FaultBetweenRuns.KEPT_TRUNCATED) {
        Damage.truncate(file, random.nextInt(size));
      } else {
        Damage.flipUnseen(file, random.nextInt(size));
      }
    }
  }

  private void harm(Path file) throws IOException {
    int size = (int) Files.size(file);
    switch (size == 0 ? 0 : random.nextInt(3)) {
      case 0 -> Files.delete(file);
      case 1 -> Damage.truncate(file, random.nextInt(size));
      default -> Damage.flip(file, random.nextInt(size));
    }
  }

  private <T> T pick(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }
}
