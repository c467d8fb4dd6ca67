package io.kubemapreduce.hadoop.client;

import io.kubemapreduce.hadoop.task.Bundle;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.protocol.DriverApi;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import io.kubemapreduce.runtime.runner.hadoop.SubmissionRunner;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;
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
  private final HadoopSubmission made;
  private final SubmissionRunner runner;
  private final Closeable staging;
  private final Thread thread = new Thread(this::run, "hadoop-job");
  private volatile Progress progress = Progress.of(Phase.PLANNING, "");
  private volatile CounterValues values = CounterValues.NONE;
  private volatile boolean isKilled;

  SubmittedJob(JobID id, HadoopSubmission made, SubmissionRunner runner, Closeable staging) {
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
  Optional<Location> finishedOutput() {
    return Optional.ofNullable(made.request.output())
        .filter(folder -> progress.phase() == Phase.SUCCEEDED);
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
        made.request.name(),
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
    CounterValues latest = values;
    latest
        .engine()
        .forEach(
            (ours, value) ->
                standardName(ours).ifPresent(name -> counters.findCounter(name).increment(value)));
    latest
        .user()
        .forEach(
            (group, byName) ->
                byName.forEach(
                    (name, value) -> counters.findCounter(group, name).increment(value)));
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
      end = runUnder(made.commit);
    } catch (IOException | RuntimeException | LinkageError e) {
      end = progress.failed(Causes.describe(e));
    }
    progress = end;
  }

  private Progress runUnder(JobCommit commit) throws IOException {
    boolean isCommitted = false;
    try {
      commit.setUp();
      Progress end = runTasks();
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

  /** The driver must not hear of the tasks' end before the job is committed. */
  private Progress runTasks() throws IOException {
    try (staging) {
      DriverApi.Status end =
          runner.run(
              made.request,
              made.bundle.directory(),
              latest -> {
                values = latest.counters();
                progress = latest.progress();
              });
      values = end.counters();
      return end.progress();
    }
  }

  private static Optional<Enum<?>> standardName(EngineCounter ours) {
    return Stream.<Enum<?>[]>of(
            TaskCounter.values(), FileInputFormatCounter.values(), FileOutputFormatCounter.values())
        .flatMap(Stream::of)
        .filter(standard -> standard.name().equals(ours.name()))
        .findFirst();
  }

  private static float share(TaskCounts tasks) {
    return tasks.total() == 0 ? 0 : (float) tasks.succeeded() / tasks.total();
  }
}
