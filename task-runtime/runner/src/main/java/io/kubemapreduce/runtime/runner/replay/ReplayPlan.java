package io.kubemapreduce.runtime.runner.replay;

import com.google.common.io.MoreFiles;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Code;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.JobFile;
import io.kubemapreduce.runtime.model.plan.JobPlan;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.Stage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A program's plan, rewritten to read the splits of an ended job and to partition as that did.
 *
 * @param task what the past task is called in it, since a mended job may number its stages
 *     differently
 */
record ReplayPlan(JobPlan plan, PastTask past, TaskId task) {
  /**
   * Throws {@link FatalException} if the plan has no such task.
   *
   * @param configMaps has a folder for each ConfigMap, in place of a pod's mounts
   */
  static ReplayPlan of(JobPlan compiled, PastTask past, Path configMaps) {
    JobPlan plan =
        compiled
            .withStages(stage -> asRecorded(stage, past.dataflow()))
            .withPrograms(
                program ->
                    program.withFiles(
                        program.files().stream()
                            .flatMap(file -> localFiles(file, configMaps))
                            .toList()));
    int round = past.attempt().stage().round();
    Stage stage =
        counterpart(past.stage(), plan.dataflow())
            .filter(
                own ->
                    plan.dataflow().loops().stream().anyMatch(loop -> loop.has(own)) == (round > 0))
            .orElseThrow(() -> lacking(past));
    return new ReplayPlan(plan, past, stage.id().inRound(round).task(past.task().index()));
  }

  Dataflow dataflow() {
    return plan.dataflow();
  }

  /** Whether the ended job had a stage that does this one's work. */
  boolean isRecorded(StageId id) {
    return counterpart(dataflow().stage(id).orElseThrow(), past.dataflow()).isPresent();
  }

  Code codeOf(Pass pass) {
    return plan.program(dataflow().step(pass.step()).program()).code();
  }

  private static Stage asRecorded(Stage stage, Dataflow recorded) {
    Source source =
        stage.source() instanceof Source.Paths
            ? counterpart(stage, recorded)
                .map(past -> new Source.Splits(past.splits(), null, past.keptBy()))
                .orElse(new Source.Splits(List.of()))
            : stage.source();
    List<Pass> passes = stage.passes().stream().map(pass -> asRecorded(pass, recorded)).toList();
    return new Stage(stage.id(), source, passes, stage.policy());
  }

  private static Pass asRecorded(Pass pass, Dataflow recorded) {
    return recorded.stages().stream()
        .map(Stage::lastPass)
        .filter(past -> past.step().equals(pass.step()))
        .map(Pass::sink)
        .filter(sink -> sink instanceof Sink.Shuffle && pass.sink() instanceof Sink.Shuffle)
        .findFirst()
        .map(sink -> new Pass(pass.step(), pass.kind(), pass.input(), sink))
        .orElse(pass);
  }

  private static Optional<Stage> counterpart(Stage stage, Dataflow in) {
    Pass pass = stage.firstPass();
    return in.stages().stream()
        .filter(
            other ->
                other.id().role() == stage.id().role()
                    && other.firstPass().step().equals(pass.step())
                    && other.firstPass().kind() == pass.kind()
                    && other.firstPass().input() == pass.input())
        .findFirst();
  }

  private static FatalException lacking(PastTask past) {
    Pass pass = past.stage().firstPass();
    String why;
    if (!pass.isNamed()) {
      why =
          past.task().isMap()
              ? "it has steps, and the job had none"
              : "it has steps, or no reduces";
    } else if (past.task().isMap()) {
      why = "it has no step %s whose input %d has paths".formatted(pass.step(), pass.input() + 1);
    } else {
      why = "it has no step " + pass.step() + " with such tasks";
    }
    return new FatalException(past.task() + " cannot be replayed with this program: " + why + ".");
  }

  private static Stream<JobFile> localFiles(JobFile file, Path configMaps) {
    if (!(file instanceof JobFile.ConfigMap configMap)) {
      return Stream.of(file);
    }
    try {
      return MoreFiles.listFiles(configMaps.resolve(configMap.name())).stream()
          .map(key -> new JobFile.Copied(key.getFileName().toString(), Location.of(key)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
