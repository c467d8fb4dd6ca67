package io.kubemapreduce.runtime.coordinator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.engine.planning.StagePlanner;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.pod.Slots;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.ImageVersions;
import io.kubemapreduce.runtime.model.sync.NodeView;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import io.kubemapreduce.runtime.model.sync.SyncResponse;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The coordinator's end of the sync: the latest view of the cluster, and the latest answer. */
public final class SyncEndpoint implements StagePlanner.Cluster {
  /** Each revision may cost a write to the API server, so mere counts change at most this often. */
  private static final long PROGRESS_INTERVAL_NANOS = Duration.ofSeconds(1).toNanos();

  private final Slots slots;
  private @Nullable SyncRequest cluster;
  private SyncResponse answer =
      new SyncResponse(0, Progress.of(Phase.PLANNING, ""), List.of(), List.of());
  private long answerNanos = System.nanoTime();
  private volatile String planningNote = "";

  public SyncEndpoint(Slots slots) {
    this.slots = slots;
  }

  @Override
  public long mapSlots() throws IOException {
    return (long) slots.map()
        * requireNonNullElse(awaitCluster().mapParallelism(), SyncRequest.MAX_DEFAULT_PARALLELISM);
  }

  @Override
  public List<NodeView> nodes() throws IOException {
    return awaitCluster().nodes();
  }

  @Override
  public void waitingFor(String reason) throws IOException {
    planningNote = reason;
    if (!reason.isEmpty() && awaitCluster().abort()) {
      throw new FatalException(JournalEntry.JobFailed.STOPPED);
    }
  }

  @Override
  public ImageVersions images() throws IOException {
    ImageVersions images = awaitCluster().images();
    while (images == null) {
      waitingFor("Waiting for a map pod to start, to see whether its image has changed.");
      images = awaitImages();
    }
    waitingFor("");
    return images;
  }

  private synchronized @Nullable ImageVersions awaitImages() throws IOException {
    SyncRequest before = awaitCluster();
    if (before.images() == null) {
      Threads.waitOn(this, SyncRequest.LONGEST_WAIT, () -> !before.equals(cluster));
    }
    return awaitCluster().images();
  }

  Slots slots() {
    return slots;
  }

  String planningNote() {
    return planningNote;
  }

  /** Returns the latest view, if there has been one. */
  synchronized Optional<SyncRequest> cluster() {
    return Optional.ofNullable(cluster);
  }

  /** Keeps a request, unless a later one overtook it. */
  public synchronized void accept(SyncRequest request) {
    if (cluster == null || request.sequence() > cluster.sequence()) {
      cluster =
          cluster != null && request.nodes().isEmpty()
              ? request.withNodes(cluster.nodes())
              : request;
      notifyAll();
    }
  }

  /** Holds a request until there is news for it. */
  public synchronized SyncResponse awaitAnswer(SyncRequest request) throws IOException {
    Threads.waitOn(
        this,
        SyncRequest.LONGEST_WAIT,
        () ->
            answer.revision() != request.knownRevision()
                || requireNonNull(cluster).sequence() != request.sequence());
    return answer;
  }

  /** Returns the latest view, and waits for the first. */
  public synchronized SyncRequest awaitCluster() throws IOException {
    while (cluster == null) {
      Threads.waitOn(this, SyncRequest.LONGEST_WAIT, () -> cluster != null);
    }
    return cluster;
  }

  /** Waits for a request that shows that the operator has the latest answer. */
  public synchronized void awaitAnswerSeen(Duration timeout) throws IOException {
    Threads.waitOn(
        this, timeout, () -> cluster != null && cluster.knownRevision() == answer.revision());
  }

  public synchronized void publish(
      Progress progress, List<WorkerRequest> start, List<String> remove) {
    if (answer.progress().phase().hasEnded()) {
      return;
    }
    boolean isUrgent =
        progress.phase() != answer.progress().phase()
            || !start.equals(answer.start())
            || !remove.equals(answer.remove());
    if (isUrgent
        || (System.nanoTime() - answerNanos >= PROGRESS_INTERVAL_NANOS
            && !progress.equals(answer.progress()))) {
      answer = new SyncResponse(answer.revision() + 1, progress, start, remove);
      answerNanos = System.nanoTime();
      notifyAll();
    }
  }
}
