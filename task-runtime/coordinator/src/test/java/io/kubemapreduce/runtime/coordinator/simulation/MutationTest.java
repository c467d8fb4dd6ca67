package io.kubemapreduce.runtime.coordinator.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Shows that the simulation can fail: it compiles a broken copy of a part, and runs the seeds on
 * that.
 */
class MutationTest {
  private static final Path MODULES = Path.of("..");
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final long SEEDS = 5_000;

  @TempDir private Path directory;

  /** Takes a class by its path below {@code runtime}, which starts with its module. */
  record Edit(String file, String from, String to) {}

  static Stream<Arguments> breaks() {
    return Stream.of(
        broken(
            "the fencing of an old coordinator",
            "a coordinator acted on a page that it did not write",
            new Edit(
                "coordinator/journal/Journal",
                "|| history.exists()",
                "&& false || history.exists()")),
        broken(
            "the fencing once the job has ended",
            "the folder holds",
            new Edit("coordinator/journal/Journal", "|| history.exists()", "")),
        broken(
            "the re-run of lost maps",
            "the job is stuck",
            new Edit(
                "coordinator/scheduler/AttemptOutcomes",
                "record(new JournalEntry.OutputLost(output, reason));",
                "")),
        broken(
            "the one map that decides on groups of splits",
            "a task ran that the steps do not call for",
            53,
            new Edit(
                "coordinator/state/StageState", "task.id().index() == groups.probe()", "true")),
        broken(
            "the choice of one attempt",
            "two attempts of one task were chosen",
            38,
            new Edit(
                "coordinator/scheduler/AttemptOutcomes",
                "tasks.attemptsOf(task).forEach(tasks::end);",
                "tasks.end(attempt);"),
            new Edit(
                "coordinator/state/JobState",
                "checkArgument(!task.isDone, \"%s succeeds twice\", task.id());",
                "")),
        broken(
            "the progress of an attempt that waits for a transfer",
            "the infrastructure used up one of maxAttempts",
            96,
            new Edit("worker/AttemptProgress", " + transfers.progressMark()", "")),
        broken(
            "the end of a driver's open submission",
            "a replaced coordinator committed",
            926,
            new Edit(
                "coordinator/driver/DriverSubmissions",
                "lifecycle.openSubmission().isPresent()",
                "false")),
        broken(
            "the fencing of a job's end",
            "the status and _SUCCESS disagree",
            7166,
            new Edit(
                "coordinator/lifecycle/JobLifecycle",
                "append(List.of(new JournalEntry.JobEnded(result)));",
                "fence();")),
        broken(
            "the counting of a re-run map",
            "not counted exactly once",
            new Edit(
                "coordinator/state/Totals",
                "countersWith(success.result(), task.chosen);",
                "countersWith(success.result(), null);")));
  }

  static Stream<Arguments> breaksInSharingPods() {
    return Stream.of(
        broken(
            "the sparing of tasks that crash together",
            "blamed for the crash of a pod that it shared",
            67,
            new Edit(
                "coordinator/scheduler/AttemptOutcomes",
                "if (attempt.mostAtOnce > 1)",
                "if (false)")),
        broken(
            "the retry of a suspect alone",
            "a suspect shared its pod",
            73,
            new Edit(
                "coordinator/scheduler/AttemptOutcomes", "sharing.suspect(attempt, cause);", "")));
  }

  static Stream<Arguments> breaksInTheCommit() {
    return Stream.of(
        broken(
            "the finishing of a commit that was cut short",
            "has not been ended",
            60,
            new Edit(
                "coordinator/lifecycle/Recovery",
                "output.claimant().orElse(output.job())",
                "output.job()")),
        broken(
            "the clearing of a commit that lost an upload",
            "the folder holds [_kmr/uid-a/history, part-",
            1008,
            new Edit("coordinator/lifecycle/JobFinalizer", "output.withdraw(filesOf(state));", "")),
        broken(
            "a reader's look for _SUCCESS",
            "a reader took an output with no _SUCCESS",
            new Edit(
                "storage/commit/OutputReader",
                "boolean isOurs = isOutput(folder);",
                "boolean isOurs = false;")),
        broken(
            "a reader's second listing",
            "a reader missed a part file",
            new Edit("storage/commit/OutputReader", "mayHaveMissedFiles = true;", "")));
  }

  static Stream<Arguments> breaksBetweenStages() {
    return Stream.of(
        broken(
            "the re-run of tasks that read replaced output",
            "a task read other output",
            376,
            new Edit("coordinator/state/JobState", "return change == 0", "return earlier != null")),
        broken(
            "that re-run across a later edge",
            "a task read other output",
            295,
            new Edit(
                "coordinator/state/JobState",
                "return change == 0",
                "return change == 0 || !task.id().isMap()")),
        broken(
            "the reopening of a released stage",
            "the job is stuck",
            new Edit(
                "coordinator/scheduler/StageScheduler",
                "outcomes.recordIfOpen(new JournalEntry.StageReopened(producer.id()));",
                "")),
        broken(
            "the preemption of readers that hold every worker",
            "the job is stuck",
            99,
            new Edit(
                "coordinator/scheduler/StageScheduler",
                "attempt.needsInput && isInTheWay(",
                "false && isInTheWay(")),
        broken(
            "the wait for all readers before a release",
            "released before its readers were done",
            new Edit(
                "coordinator/scheduler/StageScheduler",
                "allMatch(StageState::isDone)",
                "anyMatch(StageState::isDone)")),
        broken(
            "the look at who needs released output",
            "output that no task needs is made again",
            new Edit(
                "coordinator/scheduler/StageScheduler",
                "producer.isReleased() && needsInput(stage)",
                "producer.isReleased()")));
  }

  static Stream<Arguments> breaksInLoops() {
    return Stream.of(
        broken(
            "the keeping of output for later rounds and steps",
            "released before its readers were done",
            new Edit("coordinator/scheduler/StageScheduler", "!graph.isHeld(stage)", "true")),
        broken(
            "the keeping of a saved round",
            "a round before the saved one runs again",
            425,
            new Edit("coordinator/state/StageGraph", "if (stage.isSaved() &&", "if (false &&")),
        broken(
            "the release of a saved round",
            "the output of an old round is still kept",
            29,
            new Edit("coordinator/state/StageGraph", "+ loop.plan().saveEvery()", "+ 1_000")),
        broken(
            "the counters of the round before",
            "a task saw other counters",
            new Edit("coordinator/state/LoopState", "counters.get(round - 2)", "counters.get(0)")),
        broken(
            "the input that a round takes from the one before",
            "a task read other output",
            39,
            new Edit(
                "coordinator/state/StageGraph",
                "carry()) ? 1 : 0",
                "carry()) ? loop.round() - 1 : 0")),
        broken(
            "the mapping of an unchanging input once",
            "a task ran that the steps do not call for",
            258,
            new Edit("model/plan/DataflowBuilder", "once.add(maps.get(input))", "{}")),
        broken(
            "the mapping anew with a file that changes",
            "a task read other output",
            114,
            new Edit(
                "model/plan/DataflowBuilder",
                "Collections.disjoint(step.files().values(), members)",
                "true")),
        broken(
            "the refusal of a round that runs again with other counters",
            "an output is not what the steps mean",
            122,
            new Edit(
                "coordinator/state/JobState", "return undoesRound(task, result)", "return false")),
        broken(
            "the limit on the rounds of untilZero",
            "a task ran that the steps do not call for",
            292,
            new Edit("coordinator/state/LoopState", "return left != 0 &&", "return false &&")),
        broken(
            "the keeping of pods between rounds",
            "a pod was replaced with no fault",
            814,
            new Edit(
                "coordinator/scheduler/PoolSizer",
                "return tasks.expectsMore(worker.role())",
                "return false")));
  }

  static Stream<Arguments> breaksInSteps() {
    return Stream.of(
        broken(
            "the status of a step",
            "the status is wrong about the commit",
            new Edit("coordinator/state/ProgressView", "step.isCurrent()", "true")),
        broken(
            "the commit of earlier outputs",
            "the last output appeared before an earlier one",
            new Edit("coordinator/lifecycle/JobLifecycle", "earlier.end(journal, output);", "")),
        broken(
            "their clearing after another job has failed this one",
            "an earlier output is left",
            new Edit(
                "coordinator/lifecycle/JobLifecycle", "if (dataflow.isPresent())", "if (false)")),
        broken(
            "the finishing of a commit whose earlier outputs are whole",
            "has not been ended",
            1805,
            new Edit(
                "coordinator/lifecycle/PlanSource",
                "Lists.reverse(plan.dataflow().outputs())",
                "plan.dataflow().outputs()")));
  }

  static Stream<Arguments> breaksInReplacing() {
    String replacement = "storage/commit/Replacement";
    return Stream.of(
        broken(
            "the fence before a delete",
            "neither a whole result nor a commit",
            44,
            new Edit(
                replacement,
                "if (!files.isEmpty()) {\n      fence.check();",
                "if (!files.isEmpty()) {")),
        broken(
            "the condition on a delete",
            "neither a whole result nor a commit",
            16,
            new Edit(
                replacement, "store::deleteIfUnchanged", "file -> store.delete(file.location())")),
        broken(
            "the condition on the release of a claim",
            "a commit has lost its claim",
            70,
            new Edit(
                "storage/commit/OutputFolder",
                "store.deleteIfUnchanged(claim.get())",
                "store.delete(claimFile())")),
        broken(
            "the look at whose result is replaced",
            "a job replaced a result that it had not found",
            60,
            new Edit(replacement, "!result.get().job().uid().equals(base)", "false")),
        broken(
            "the look at the uploads before the old marker goes",
            "a job that failed has cost the old result",
            19,
            new Edit(replacement, "requireCompletable(files);", "")),
        broken(
            "the deletion of the old marker first",
            "_SUCCESS lies on a mixture",
            new Edit(replacement, "deleteOldMarker(old, fence);", "")),
        broken(
            "the return of a marker whose commit was given up",
            "s3://results/out holds",
            29,
            new Edit(replacement, "store.create(marker, content.get());", "")),
        broken(
            "the deletion of files that the new result lacks",
            "_SUCCESS appeared before the part files",
            new Edit(replacement, "!newNames.contains(file.location())", "false")),
        broken(
            "the deletion of a marker that came late",
            "the history and _SUCCESS disagree",
            139,
            new Edit(
                replacement,
                "while (!store.create(marker, content) &&",
                "while (!store.create(marker, content) && false &&")),
        broken(
            "the clearing of the old files with a lost commit",
            "neither a whole result nor a commit",
            16,
            new Edit(replacement, "delete(old, fence);", "")),
        broken(
            "the deletion of unused kept outputs",
            "_kmr/kept/split/key",
            new Edit(replacement, "delete(new KeptOutputs(output).otherThan(kept), fence);", "")));
  }

  static Stream<Arguments> breaksBetweenJobs() {
    return Stream.of(
        broken(
            "the sparing of a job that began later",
            "the job failed without cause",
            new Edit("coordinator/lifecycle/Recovery", "&& !followsThisJob(journal)", "")),
        broken(
            "the sparing of all jobs once the result is another's",
            "the job failed without cause",
            41,
            new Edit("coordinator/lifecycle/Recovery", "&& output.isPublished()", "")));
  }

  static Stream<Arguments> breaksInReadingWhatIsReplaced() {
    String reader = "storage/commit/OutputReader";
    return Stream.of(
        broken(
            "a reader's look at the claim",
            "a reader was given a mixture",
            178,
            new Edit(reader, ".filter(SuccessMarker::isOfReplacement)", ".filter(claim -> false)")),
        broken(
            "a reader's search under one marker",
            "a reader was given a mixture",
            new Edit(reader, "isNews && listed.orElseThrow().isOfReplacement()", "false")),
        broken(
            "a reader's second look at the marker",
            "a reader was given a mixture",
            939,
            new Edit(reader, "finally {\n      takePresentResult(folder);", "finally {")),
        broken(
            "that look after any reading",
            "a reader was given a mixture",
            376,
            new Edit(
                reader, "T result = read.run();", "T result = read.run();\noutputs.clear();")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({
    "breaks",
    "breaksInSharingPods",
    "breaksInTheCommit",
    "breaksBetweenStages",
    "breaksInLoops",
    "breaksInSteps"
  })
  void theSimulationCatchesABreakIn(String part, String symptom, long firstSeed, List<Edit> edits)
      throws Exception {
    assertCaught(part, symptom, firstSeed, edits, false);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"breaksInReplacing", "breaksBetweenJobs", "breaksInReadingWhatIsReplaced"})
  void theSeedsThatReplaceCatchABreakIn(
      String part, String symptom, long firstSeed, List<Edit> edits) throws Exception {
    assertCaught(part, symptom, firstSeed, edits, true);
  }

  private void assertCaught(
      String part, String symptom, long firstSeed, List<Edit> edits, boolean replaces)
      throws Exception {
    for (Edit edit : edits) {
      compile(edit);
    }
    List<URL> urls = new ArrayList<>(List.of(directory.toUri().toURL()));
    for (String entry : Splitter.on(File.pathSeparatorChar).omitEmptyStrings().split(CLASS_PATH)) {
      urls.add(Path.of(entry).toUri().toURL());
    }

    try (URLClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Method runSeed =
          loader
              .loadClass(FaultSimulation.class.getName())
              .getMethod("runSeed", long.class, boolean.class);

      // One break can show in several ways, and the check that is meant for it must see it.
      Optional<String> caught =
          LongStream.range(firstSeed, firstSeed + SEEDS)
              .mapToObj(seed -> failureOf(runSeed, seed, replaces))
              .filter(failure -> failure.contains(symptom))
              .findFirst();

      assertThat(caught).as(part).get().asString().contains("-Dsimulation.seed=");
      System.out.println("Seeds caught a break in " + part + ". " + caught.get());
    }
  }

  private static String failureOf(Method runSeed, long seed, boolean replaces) {
    Throwable thrown = catchThrowable(() -> runSeed.invoke(null, seed, replaces));
    return thrown == null ? "" : thrown.getCause().getMessage();
  }

  private static Arguments broken(String part, String symptom, Edit... edits) {
    return broken(part, symptom, 0, edits);
  }

  /**
   * A rare break names a seed that has caught it. If the model changes, the search goes on from
   * there.
   */
  private static Arguments broken(String part, String symptom, long firstSeed, Edit... edits) {
    return Arguments.of(part, symptom, firstSeed, List.of(edits));
  }

  private void compile(Edit edit) throws IOException {
    Path original =
        MODULES
            .resolve(Path.of(edit.file()).getName(0))
            .resolve("src/main/java/io/kubemapreduce/runtime/" + edit.file() + ".java");
    String source = Files.readString(original);
    assertThat(source).as("the code to break in " + original).containsOnlyOnce(edit.from());
    Path copy =
        Files.writeString(
            directory.resolve(original.getFileName()), source.replace(edit.from(), edit.to()));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    CLASS_PATH,
                    "-d",
                    directory.toString(),
                    copy.toString()))
        .isZero();
  }
}
