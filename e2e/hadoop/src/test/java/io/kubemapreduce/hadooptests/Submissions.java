package io.kubemapreduce.hadooptests;

import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.protocol.DriverApi;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.runner.hadoop.Plugin;
import io.kubemapreduce.runtime.runner.hadoop.PluginLoader;
import io.kubemapreduce.runtime.runner.hadoop.SubmissionRunner;
import io.kubemapreduce.runtime.storage.S3Settings;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.Closeable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Plays a cluster's coordinator, which notes each of a driver's submissions and fails it. */
final class Submissions implements SubmissionRunner.Link {
  private final List<DriverApi.Submission> heard = new CopyOnWriteArrayList<>();

  private Submissions() {}

  /** Runs the result of {@link Programs#pack} in this process. */
  static List<DriverApi.Submission> of(List<String> batch) throws Exception {
    Submissions coordinator = new Submissions();
    System.setProperty(PluginLoader.LIBRARY_PROPERTY, Side.HADOOP_LIBRARY.toString());
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try {
      PluginLoader.hadoop()
          .drive(
              new Plugin.Launch(Path.of(batch.get(0)), batch.get(1), batch.subList(2, 3), null),
              new Stores(
                  new S3Settings(new S3Settings.Service(null, null), Map.of(), Duration.ZERO)),
              new SubmissionRunner(coordinator));
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
    return coordinator.heard;
  }

  @Override
  public Closeable publish(String program, Path bundle) {
    return () -> {};
  }

  @Override
  public DriverApi.Status call(DriverApi.Call call) {
    heard.add(call.submission());
    return new DriverApi.Status(
        Progress.of(Phase.FAILED, "The test needs only the submission."), CounterValues.NONE);
  }

  @Override
  public boolean mayRestart() {
    return true;
  }

  @Override
  public List<Location> earlierOutputs() {
    return List.of();
  }
}
