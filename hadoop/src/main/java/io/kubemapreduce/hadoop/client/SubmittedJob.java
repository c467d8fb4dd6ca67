package io.kubemapreduce.hadoop.client;

import static io.kubemapreduce.runtime.engine.attempt.Counters.NAME_MARK;

import io.kubemapreduce.hadoop.task.Bundle;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import io.kubemapreduce.runtime.runner.hadoop.StageRunner;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter;

/** A job from its submission on, as Hadoop's client asks about it. */
final class SubmittedJob {
  private final JobID id;
  private final StageMaker made;
  private final StageRunner runner;
  private final Closeable staging;
  private final Thread thread = new Thread(this::run, "hadoop-job");
  private volatile Progress progress = Progress.of(Phase.PLANNING, "");
  private volatile boolean isKilled;

  SubmittedJob(JobID id, StageMaker made, StageRunner runner, Closeable staging) {
    this.staging = staging;
    this.id = id;
    this.made = made;
    this.runner = runner;
  }

  void start() {
    thread.start();
  }

  void kill() {
    isKilled = true;
    thread.interrupt();
  }

  void awaitEnd() throws InterruptedException {
    thread.join();
  }

  /** Returns the folder that the engine has committed, once the job has succeeded. */
  Optional<Path> finishedOutput() {
    return made.commit.engineFolder().filter(folder -> progress.phase() == Phase.SUCCEEDED);
  }

  JobStatus status() {
    Progress now = progress;
    JobStatus.State state =
        switch (now.phase()) {
          case SUCCEEDED -> JobStatus.State.SUCCEEDED;
          case FAILED -> isKilled ? JobStatus.State.KILLED : JobStatus.State.FAILED;
          default -> JobStatus.State.RUNNING;
        };
    return new JobStatus(
        id,
        1,
        share(now.maps()),
        share(now.reduces()),
        0,
        state,
        JobPriority.NORMAL,
        made.settings.getUser(),
        made.stage.name(),
        Bundle.local(made.bundle.settingsFile()).toString(),
        "") {
      {
        setFailureInfo(now.message());
      }
    };
  }

  Counters counters() {
    Progress now = progress;
    Counters counters = new Counters();
    now.counters()
        .forEach(
            (name, value) ->
                counterOf(name, counters).ifPresent(counter -> counter.increment(value)));
    counters
        .findCounter(JobCounter.TOTAL_LAUNCHED_MAPS)
        .increment(now.maps().total() + now.maps().retried());
    counters
        .findCounter(JobCounter.TOTAL_LAUNCHED_REDUCES)
        .increment(now.reduces().total() + now.reduces().retried());
    counters.findCounter(JobCounter.DATA_LOCAL_MAPS).increment(now.locality().nodeLocal());
    counters.findCounter(JobCounter.RACK_LOCAL_MAPS).increment(now.locality().zoneLocal());
    return counters;
  }

  private void run() {
    Progress end;
    Closeable files = made::discardFiles;
    try (files) {
      end = runStageUnder(made.commit);
    } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
      end = progress.failed(Causes.describe(e));
    }
    progress = end;
  }

  private Progress runStageUnder(JobCommit commit) throws IOException, InterruptedException {
    boolean isCommitted = false;
    try {
      commit.setUp();
      Progress end = runStage();
      if (end.phase() == Phase.SUCCEEDED) {
        commit.commit();
        isCommitted = true;
      }
      return end;
    } finally {
      if (!isCommitted) {
        commit.abort(isKilled ? JobStatus.State.KILLED : JobStatus.State.FAILED);
      }
    }
  }

  /** The driver must not hear of the stage's end before the job is committed. */
  private Progress runStage() throws IOException, InterruptedException {
    try (staging) {
      return runner.run(
          made.stage,
          made.bundle.directory(),
          latest -> {
            if (!latest.phase().hasEnded()) {
              progress = latest;
            }
          });
    }
  }

  private static Optional<Counter> counterOf(String name, Counters counters) {
    int mark = name.indexOf("." + NAME_MARK);
    if (mark >= 0) {
      return Optional.of(counters.findCounter(name.substring(0, mark), name.substring(mark + 2)));
    }
    return Stream.<Enum<?>[]>of(
            TaskCounter.values(), FileInputFormatCounter.values(), FileOutputFormatCounter.values())
        .flatMap(Stream::of)
        .filter(standard -> standard.name().equals(name))
        .findFirst()
        .map(counters::findCounter);
  }

  private static float share(TaskCounts tasks) {
    return tasks.total() == 0 ? 0 : (float) tasks.succeeded() / tasks.total();
  }
}
