package io.kubemapreduce.runtime.coordinator.core;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.crds.job.Phase;
import io.kubemapreduce.crds.job.TaskCounts;
import io.kubemapreduce.crds.sync.Progress;
import io.kubemapreduce.crds.sync.Role;
import io.kubemapreduce.crds.sync.SyncRequest;
import io.kubemapreduce.crds.sync.WorkerRequest;
import io.kubemapreduce.runtime.input.Split;
import io.kubemapreduce.runtime.protocol.Assignment;
import io.kubemapreduce.runtime.protocol.FetchedProgram;
import io.kubemapreduce.runtime.protocol.Heartbeat;
import io.kubemapreduce.runtime.protocol.MapOutputPage;
import io.kubemapreduce.runtime.protocol.MapOutputQuery;
import io.kubemapreduce.runtime.protocol.OpenedUpload;
import io.kubemapreduce.runtime.protocol.Order;
import io.kubemapreduce.runtime.protocol.TaskFailure;
import io.kubemapreduce.runtime.protocol.TaskResult;
import io.kubemapreduce.runtime.protocol.WorkerId;
import io.kubemapreduce.runtime.task.AttemptId;
import io.kubemapreduce.runtime.task.TaskId;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A job's state machine, from its plan to the decision to commit or to fail. One thread at a time
 * may use it.
 *
 * <pre>
 * task   waiting -> running -> done
 *        running -> waiting    its attempt failed, or its worker went away
 *        done    -> waiting    a map's output was lost; a reducer had read output that has changed
 * job    open    -> committing or failed
 * </pre>
 *
 * <p>Nothing here waits for the journal. A fact that is lost with a coordinator costs only its
 * work, as long as the caller writes the journal before it lets an upload go on and before it
 * commits.
 */
public final class Scheduler {
  /** The last status message of a job that was deleted or interrupted. */
  public static final String STOPPED = "The job was stopped before it finished.";

  /** Workers that crash this often in a row with no task to blame will never work. */
  private static final int MAX_IDLE_CRASHES = 5;

  /** A worker that its node fails this often, as with a full disk, gives way to one elsewhere. */
  private static final int MAX_SETBACKS_IN_A_ROW = 2;

  private final Policy policy;
  private final Ledger ledger;
  private final Nodes nodes = new Nodes();
  private final Fleet fleet;
  private final Tasks tasks;
  private final Placement placement;
  private final Staffing staffing;
  private final Outcomes outcomes;
  private final Backups backups;
  private int idleCrashes;
  private @Nullable Heartbeat latestStatus;

  /** Goes on from a journal that has the plan, and ends with this coordinator's own start. */
  public Scheduler(Policy policy, List<Entry> journal, long nowMillis) {
    this.policy = policy;

    int epoch =
        policy.earlierEpochs()
            + (int) journal.stream().filter(Entry.Started.class::isInstance).count();
    ledger = Ledger.replay(journal, policy);
    fleet = new Fleet(epoch);
    tasks = new Tasks(ledger, epoch);
    placement = new Placement(tasks.splits(), fleet, nodes);
    staffing = new Staffing(ledger, tasks, fleet, nodes, placement, nowMillis);
    backups = new Backups(ledger, tasks, fleet);
    outcomes = new Outcomes(policy, ledger, tasks);
    outcomes.commitIfDone();
  }

  /** Takes in the operator's view of the cluster. It must come before the first {@link #tick}. */
  public void observe(SyncRequest cluster, long nowMillis) {
    nodes.observe(cluster.nodes());
    staffing.setParallelism(cluster.mapParallelism(), cluster.reduceParallelism());
    if (cluster.abort()) {
      outcomes.failJob(STOPPED);
    }
    staffing.adoptEarlyWorkers(cluster.workers(), nowMillis);
    fleet.observe(cluster.workers()).forEach(departure -> seeOff(departure, nowMillis));
    tick(nowMillis);
  }

  /** Lets time pass: notices what has been silent for too long, and hires. */
  public void tick(long nowMillis) {
    if (ledger.isClosed()) {
      fleet.all().stream().filter(seat -> !seat.isPresent).forEach(fleet::remove);
      return;
    }
    fleet.all().forEach(seat -> checkOn(seat, nowMillis));
    for (String node : List.copyOf(ledger.totals().shuffleBytesByNode().keySet())) {
      if (!policy.isMapOnly() && nodes.isLost(node, nowMillis)) {
        loseOutputsOn(node, "its output was lost with " + node);
      }
    }
    staffing
        .review(nowMillis)
        .ifPresent(
            reducer ->
                evict(reducer, TaskFailure.Blame.NOBODY, "it made room for a map", nowMillis));
  }

  /** Answers a worker that asks for a task. */
  public Order next(WorkerId worker, long nowMillis) {
    Seat seat = fleet.contact(worker, nowMillis).orElse(null);
    if (seat == null) {
      return Order.EXIT;
    }
    if (seat.attempt != null) {
      outcomes.fail(
          seat.attempt, TaskFailure.Blame.NOBODY, "its worker never got the order", nowMillis);
    }
    if (ledger.isClosed() || staffing.hasTooMany(seat.role())) {
      return dismiss(seat);
    }
    if (seat.setbacksInARow >= MAX_SETBACKS_IN_A_ROW && nodes.noteAiling(seat.node(), nowMillis)) {
      return dismiss(seat);
    }
    if (tasks.waiting(seat.role()) == 0) {
      return policy.backsUp() ? nextBackup(seat, nowMillis) : dismiss(seat);
    }
    if (nowMillis < seat.restUntilMillis) {
      return Order.WAIT;
    }
    return seat.role() == Role.MAP
        ? nextMap(seat, nowMillis)
        : assign(tasks.takePartition().orElseThrow(), seat, nowMillis);
  }

  /** Returns whether the attempt should go on. */
  public boolean heartbeat(Heartbeat heartbeat, long nowMillis) {
    Optional<Attempt> found = live(heartbeat.attempt());
    found.ifPresent(
        attempt -> {
          attempt.seat.heardMillis = nowMillis;
          attempt.needsMaps &= heartbeat.needsMaps();
          latestStatus = heartbeat.status() != null ? heartbeat : latestStatus;
          attempt.noteHeartbeat(heartbeat.progressMark(), nowMillis);
        });
    return found.isPresent();
  }

  /** Returns whether the attempt may run the files that its worker has. */
  public boolean pin(FetchedProgram program) {
    return live(program.attempt()).isPresent() && outcomes.pin(program.versions());
  }

  /** Returns whether the attempt may use the upload, once the journal has been written. */
  public boolean register(OpenedUpload opened) {
    boolean isWanted = live(opened.attempt()).isPresent();
    if (isWanted) {
      outcomes.record(new Entry.UploadOpened(opened.upload()));
    }
    return isWanted;
  }

  /** Takes in what a reducer could not fetch. */
  public void noteFetchTrouble(MapOutputQuery query, long nowMillis) {
    if (live(query.attempt()).isEmpty()) {
      return;
    }
    query.lost().forEach(output -> outcomes.lose(output, "its output was missing from its node"));
    for (String node : query.unreachable()) {
      if (nodes.noteUnreachable(node, nowMillis)) {
        loseOutputsOn(node, "the agent on " + node + " did not serve its output");
      }
    }
  }

  public MapOutputPage mapOutputs(int position) {
    return ledger.outputsFrom(position);
  }

  /** Returns whether the result was chosen. */
  public boolean succeeded(TaskResult result, long nowMillis) {
    Attempt attempt = live(result.attempt()).orElse(null);
    boolean isChosen = attempt != null && outcomes.succeed(attempt, result, nowMillis);
    if (isChosen) {
      backups.noteSuccess(requireNonNull(attempt), nowMillis);
      idleCrashes = 0;
      staffing.noteSuccess();
    }
    return isChosen;
  }

  /** Returns whether the attempt was running. */
  public boolean failed(TaskFailure failure, long nowMillis) {
    Optional<Attempt> found = live(failure.attempt());
    found.ifPresent(attempt -> outcomes.fail(attempt, failure, nowMillis));
    return found.isPresent();
  }

  /** Returns the facts that have arisen since the last call, for the journal. */
  public List<Entry> drainJournal() {
    return outcomes.drainJournal();
  }

  /** Whether the job has come to its commit or has failed, so that no more tasks run. */
  public boolean isClosed() {
    return ledger.isClosed();
  }

  public List<WorkerRequest> workersToStart() {
    return fleet.toStart();
  }

  public List<String> workersToRemove() {
    return fleet.toRemove();
  }

  /** Whether some worker has yet to be told to exit. */
  public boolean hasWorkers() {
    return fleet.size(Role.MAP) + fleet.size(Role.REDUCE) > 0;
  }

  public boolean areMapsDone() {
    return ledger.isDone(Role.MAP);
  }

  /** Returns the progress of the tasks. The job's end is for the caller to announce. */
  public Progress progress() {
    Phase phase = policy.isMapOnly() || !areMapsDone() ? Phase.MAPPING : Phase.REDUCING;
    String message =
        placement
            .awaitedHolder()
            .map(
                node ->
                    "Waiting for "
                        + node
                        + " and its agent to be ready, because it holds the input that is left.")
            .or(outcomes::retryNote)
            .or(this::programStatus)
            .orElse("");
    return new Progress(
        phase,
        counts(Role.MAP),
        counts(Role.REDUCE),
        ledger.totals().locality(),
        ledger.counters(),
        message);
  }

  private Optional<String> programStatus() {
    return Optional.ofNullable(latestStatus)
        .filter(said -> live(said.attempt()).isPresent())
        .map(said -> said.attempt().task() + ": " + said.status());
  }

  private Order nextMap(Seat seat, long nowMillis) {
    OptionalInt split = placement.takeNear(seat, nowMillis);
    if (split.isEmpty()) {
      Optional<String> post = placement.betterPost(ledger.totals().meanMillis(Role.MAP), nowMillis);
      if (post.isPresent()) {
        placement.hireFor(post.get(), nowMillis);
        return dismiss(seat);
      }
      split = placement.takeFar(seat, nowMillis);
    }
    return split.isPresent() ? assign(TaskId.map(split.getAsInt()), seat, nowMillis) : Order.WAIT;
  }

  private Order nextBackup(Seat seat, long nowMillis) {
    if (seat.standsBy && nowMillis < seat.nextLookMillis) {
      return Order.WAIT;
    }
    // A look goes through every running attempt, so the more there are, the rarer it is.
    seat.nextLookMillis = nowMillis + tasks.running(seat.role());
    Optional<Attempt> straggler = backups.stragglerFor(seat, nowMillis);
    if (straggler.isEmpty()) {
      return backups.standBy(seat) ? Order.WAIT : dismiss(seat);
    }
    TaskId task = straggler.get().id.task();
    Order order = assign(task, seat, nowMillis);
    tasks.attemptsOf(task).forEach(rival -> rival.isRaced = true);
    return order;
  }

  private Order assign(TaskId task, Seat seat, long nowMillis) {
    Split split = task.isMap() ? ledger.splits().get(task.index()) : null;
    return Order.run(
        new Assignment(tasks.begin(task, seat, nowMillis).id, split, ledger.total(Role.MAP)));
  }

  private Order dismiss(Seat seat) {
    fleet.dismiss(seat);
    return Order.EXIT;
  }

  private void seeOff(Fleet.Departure departure, long nowMillis) {
    Seat seat = departure.seat();
    String crash = departure.crash();
    staffing.noteDeparture(nowMillis);
    if (crash == null) {
      evict(seat, TaskFailure.Blame.NOBODY, "its worker was deleted or evicted", nowMillis);
    } else if (seat.attempt != null) {
      evict(seat, TaskFailure.Blame.PROGRAM, crash, nowMillis);
    } else if (++idleCrashes >= MAX_IDLE_CRASHES) {
      outcomes.failJob(
          "The " + seat.role().label() + " workers keep crashing before they get a task: " + crash);
    }
  }

  private void checkOn(Seat seat, long nowMillis) {
    String node = seat.node;
    if (node != null && nodes.isLost(node, nowMillis)) {
      evict(seat, TaskFailure.Blame.NOBODY, node + " went down", nowMillis);
    } else if (seat.isPresent && nowMillis - seat.heardMillis >= Policy.WORKER_SILENT_MILLIS) {
      evict(
          seat,
          TaskFailure.Blame.INFRASTRUCTURE,
          "its worker on " + node + " stopped answering",
          nowMillis);
    } else if (seat.attempt != null
        && seat.attempt.stalledMillis >= 1000L * policy.taskTimeoutSeconds()) {
      evict(
          seat,
          TaskFailure.Blame.PROGRAM,
          "it made no progress for "
              + policy.taskTimeoutSeconds()
              + " seconds, which is spec.taskTimeoutSeconds",
          nowMillis);
    }
  }

  private void evict(Seat seat, TaskFailure.Blame blame, String reason, long nowMillis) {
    fleet.remove(seat);
    if (seat.attempt != null) {
      outcomes.fail(seat.attempt, blame, reason, nowMillis);
    }
  }

  private void loseOutputsOn(String node, String reason) {
    ledger.outputsOn(node).forEach(output -> outcomes.lose(output, reason));
  }

  private Optional<Attempt> live(AttemptId id) {
    return ledger.isClosed() ? Optional.empty() : tasks.find(id);
  }

  private TaskCounts counts(Role role) {
    boolean isCommitting = ledger.isClosed() && ledger.failure().isEmpty();
    // The job can finish while a lost map runs again, if no reducer needs its output any more.
    int done = isCommitting ? ledger.total(role) : ledger.totals().done(role);
    return new TaskCounts(
        ledger.total(role),
        ledger.isClosed() ? 0 : tasks.running(role),
        done,
        ledger.totals().retried(role));
  }
}
