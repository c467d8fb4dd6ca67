package io.kubemapreduce.runtime.runner.hadoop;

import io.kubemapreduce.runtime.coordinator.Coordinator;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import io.kubemapreduce.runtime.model.sync.SyncResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** A stage's own {@link Coordinator}, to which this plays the operator. */
final class RunningStage {
  final int number;
  final String name;
  final HadoopSubmission.Numbered numbered;
  final Coordinator coordinator;
  private SyncRequest view;
  private long sequence;
  private boolean isStopped;
  private SyncResponse answer =
      new SyncResponse(-1, Progress.of(Phase.PLANNING, ""), List.of(), List.of());

  RunningStage(
      int number,
      String name,
      HadoopSubmission.Numbered numbered,
      Coordinator coordinator,
      SyncRequest cluster) {
    this.number = number;
    this.name = name;
    this.numbered = numbered;
    this.coordinator = coordinator;
    view = cluster;
  }

  void start(NodeFiles nodeFiles) {
    Thread relay = Threads.daemons("relay").newThread(this::relay);
    relay.start();
    Threads.daemons("stage")
        .newThread(
            () -> {
              try {
                coordinator.run(nodeFiles);
              } catch (IOException | InterruptedException | RuntimeException e) {
                relay.interrupt();
                note(
                    new SyncResponse(
                        0,
                        answer()
                            .progress()
                            .failed("The coordinator cannot go on: " + Causes.describe(e) + "."),
                        List.of(),
                        List.of()));
              }
            })
        .start();
  }

  /** Takes the cluster without the driver's pod. */
  synchronized void observe(SyncRequest cluster) {
    view = cluster;
    sequence++;
    coordinator.offer(request());
  }

  synchronized void stop() {
    if (!isStopped) {
      isStopped = true;
      observe(view);
    }
  }

  synchronized SyncResponse answer() {
    return answer;
  }

  boolean hasEnded() {
    return answer().progress().phase().hasEnded();
  }

  synchronized Progress awaitEnd(Duration patience) throws IOException {
    Threads.waitOn(this, patience, this::hasEnded);
    return answer.progress();
  }

  private void relay() {
    try {
      while (!hasEnded()) {
        note(coordinator.sync(request()));
      }
    } catch (IOException interrupted) {
      // The stage has been ended from outside.
    }
  }

  private synchronized void note(SyncResponse response) {
    if (!hasEnded()) {
      answer = response;
    }
    notifyAll();
  }

  private synchronized SyncRequest request() {
    return new SyncRequest(
        sequence,
        answer.revision(),
        view.nodes(),
        view.workers(),
        view.mapParallelism(),
        view.reduceParallelism(),
        isStopped);
  }
}
