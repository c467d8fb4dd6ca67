package io.kubemapreduce.runtime.runner.hadoop;

import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.protocol.DriverApi;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Has a driver's coordinator run its submissions, one at a time. */
public final class SubmissionRunner {
  /** The way to the coordinator: HTTP from a pod, and plain calls in a local run. */
  public interface Link {
    /** Lets workers load a bundle by a name, until the result is closed. */
    Closeable publish(String program, Path bundle) throws IOException;

    DriverApi.Status call(DriverApi.Call call) throws IOException;

    boolean mayRestart();

    List<Location> earlierOutputs() throws IOException;

    /** Is told how a submission has ended, and whether the driver had stopped it. */
    default void ended(DriverApi.Call first, DriverApi.Status last, boolean wasStopped)
        throws IOException {}
  }

  private final Link link;
  private int submissions;

  public SubmissionRunner(Link link) {
    this.link = link;
  }

  /** Whether the driver may be started again, and then reuse what it has finished. */
  public boolean mayRestart() {
    return link.mayRestart();
  }

  /**
   * Returns the folders that an earlier run of this driver has finished, and that a same submission
   * may therefore find in place.
   */
  public List<Location> earlierOutputs() throws IOException {
    return link.earlierOutputs();
  }

  /**
   * Returns the submission's last status. The listener hears the earlier ones. An interrupt stops
   * the submission.
   */
  public synchronized DriverApi.Status run(
      DriverApi.Submission submission, Path bundle, Consumer<DriverApi.Status> listener)
      throws IOException {
    // An interrupt would break off a request, and the coordinator would never hear of it.
    AtomicBoolean stop = new AtomicBoolean();
    DriverApi.Call first = new DriverApi.Call(++submissions, submission, false);
    Future<DriverApi.Status> end =
        Threads.start(
            "submission",
            () -> {
              Closeable published = link.publish(submission.program(), bundle);
              try (published) {
                return follow(first, listener, stop);
              }
            });
    try {
      return Threads.await(end);
    } catch (InterruptedIOException stopped) {
      Thread.interrupted();
      stop.set(true);
      return Threads.await(end);
    }
  }

  private DriverApi.Status follow(
      DriverApi.Call first, Consumer<DriverApi.Status> listener, AtomicBoolean stop)
      throws IOException {
    DriverApi.Status status = link.call(first);
    while (!status.hasEnded()) {
      listener.accept(status);
      status = link.call(new DriverApi.Call(first.number(), null, stop.get()));
    }
    link.ended(first, status, stop.get());
    return status;
  }
}
