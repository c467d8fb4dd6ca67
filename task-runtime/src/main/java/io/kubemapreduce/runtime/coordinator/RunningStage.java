package io.kubemapreduce.runtime.coordinator;

import io.kubemapreduce.crds.job.Phase;
import io.kubemapreduce.crds.sync.Progress;
import io.kubemapreduce.crds.sync.SyncRequest;
import io.kubemapreduce.crds.sync.SyncResponse;
import io.kubemapreduce.runtime.input.NodeFiles;
import io.kubemapreduce.runtime.stage.Stage;
import io.kubemapreduce.runtime.task.Causes;
import io.kubemapreduce.runtime.task.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** A stage's own {@link Coordinator}, to which this plays the operator. */
final class RunningStage {
  final int number;
  final String name;
  final Stage.Numbered numbered;
  final Coordinator coordinator;
  private SyncRequest view;
  private long sequence;
  private boolean isStopped;
  private SyncResponse answer =
      new SyncResponse(-1, Progress.of(Phase.PLANNING, ""), List.of(), List.of());

  RunningStage(
      int number,
      String name,
      Stage.Numbered numbered,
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
