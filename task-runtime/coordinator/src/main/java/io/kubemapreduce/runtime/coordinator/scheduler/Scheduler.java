package io.kubemapreduce.runtime.coordinator.scheduler;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.coordinator.state.JobState;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.coordinator.state.Policy;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.FetchedProgram;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.MapOutputPage;
import io.kubemapreduce.runtime.model.protocol.MapOutputQuery;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import io.kubemapreduce.runtime.model.protocol.Order;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.protocol.WorkerId;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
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
  private static final int MAX_INFRASTRUCTURE_FAILURES_IN_A_ROW = 2;

  private final Policy policy;
  private final JobState state;
  private final NodeHealth nodes = new NodeHealth();
  private final WorkerRegistry workers;
  private final PendingTasks tasks;
  private final SplitAssigner assigner;
  private final PoolSizer pools;
  private final AttemptOutcomes outcomes;
  private final BackupAttempts backups;
  private int idleCrashes;
  private @Nullable Heartbeat latestStatus;

  /** Goes on from a journal that has the plan, and ends with this coordinator's own start. */
  public Scheduler(Policy policy, List<JournalEntry> journal, long nowMillis) {
    this.policy = policy;

    int epoch =
        policy.earlierEpochs()
            + (int) journal.stream().filter(JournalEntry.Started.class::isInstance).count();
    state = JobState.replay(journal, policy);
    workers = new WorkerRegistry(epoch);
    tasks = new PendingTasks(state, epoch);
    assigner = new SplitAssigner(tasks.splits(), workers, nodes);
    pools = new PoolSizer(state, tasks, workers, nodes, assigner, nowMillis);
    backups = new BackupAttempts(state, tasks, workers);
    outcomes = new AttemptOutcomes(policy, state, tasks);
    outcomes.commitIfDone();
  }

  /** Takes in the operator's view of the cluster. It must come before the first {@link #tick}. */
  public void observe(SyncRequest cluster, long nowMillis) {
    nodes.observe(cluster.nodes());
    pools.setParallelism(cluster.mapParallelism(), cluster.reduceParallelism());
    if (cluster.abort()) {
      outcomes.failJob(STOPPED);
    }
    pools.adoptEarlyWorkers(cluster.workers(), nowMillis);
    workers.observe(cluster.workers()).forEach(departure -> seeOff(departure, nowMillis));
    tick(nowMillis);
  }

  /** Lets time pass: notices what has been silent for too long, and hires. */
  public void tick(long nowMillis) {
    if (state.isClosed()) {
      workers.all().stream().filter(seat -> !seat.isPresent).forEach(workers::remove);
      return;
    }
    workers.all().forEach(seat -> checkOn(seat, nowMillis));
    for (String node : List.copyOf(state.totals().shuffleBytesByNode().keySet())) {
      if (!policy.isMapOnly() && nodes.isLost(node, nowMillis)) {
        loseOutputsOn(node, "its output was lost with " + node);
      }
    }
    pools
        .review(nowMillis)
        .ifPresent(
            reducer ->
                evict(reducer, TaskFailure.Blame.NOBODY, "it made room for a map", nowMillis));
  }

  /** Answers a worker that asks for a task. */
  public Order next(WorkerId worker, long nowMillis) {
    WorkerState seat = workers.contact(worker, nowMillis).orElse(null);
    if (seat == null) {
      return Order.EXIT;
    }
    if (seat.attempt != null) {
      outcomes.fail(
          seat.attempt, TaskFailure.Blame.NOBODY, "its worker never got the order", nowMillis);
    }
    if (state.isClosed() || pools.hasTooMany(seat.role())) {
      return dismiss(seat);
    }
    if (seat.infrastructureFailuresInARow >= MAX_INFRASTRUCTURE_FAILURES_IN_A_ROW
        && nodes.noteAiling(seat.node(), nowMillis)) {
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
    Optional<RunningAttempt> found = live(heartbeat.attempt());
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
      outcomes.record(new JournalEntry.UploadOpened(opened.upload()));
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
    return state.outputsFrom(position);
  }

  /** Returns whether the result was chosen. */
  public boolean succeeded(TaskResult result, long nowMillis) {
    RunningAttempt attempt = live(result.attempt()).orElse(null);
    boolean isChosen = attempt != null && outcomes.succeed(attempt, result, nowMillis);
    if (isChosen) {
      backups.noteSuccess(requireNonNull(attempt), nowMillis);
      idleCrashes = 0;
      pools.noteSuccess();
    }
    return isChosen;
  }

  /** Returns whether the attempt was running. */
  public boolean failed(TaskFailure failure, long nowMillis) {
    Optional<RunningAttempt> found = live(failure.attempt());
    found.ifPresent(attempt -> outcomes.fail(attempt, failure, nowMillis));
    return found.isPresent();
  }

  /** Returns the facts that have arisen since the last call, for the journal. */
  public List<JournalEntry> drainJournal() {
    return outcomes.drainJournal();
  }

  /** Whether the job has come to its commit or has failed, so that no more tasks run. */
  public boolean isClosed() {
    return state.isClosed();
  }

  public List<WorkerRequest> workersToStart() {
    return workers.toStart();
  }

  public List<String> workersToRemove() {
    return workers.toRemove();
  }

  /** Whether some worker has yet to be told to exit. */
  public boolean hasWorkers() {
    return workers.size(Role.MAP) + workers.size(Role.REDUCE) > 0;
  }

  public boolean areMapsDone() {
    return state.isDone(Role.MAP);
  }

  /** Returns the progress of the tasks. The job's end is for the caller to announce. */
  public Progress progress() {
    Phase phase = policy.isMapOnly() || !areMapsDone() ? Phase.MAPPING : Phase.REDUCING;
    String message =
        assigner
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
        state.totals().locality(),
        state.counters(),
        message);
  }

  private Optional<String> programStatus() {
    return Optional.ofNullable(latestStatus)
        .filter(said -> live(said.attempt()).isPresent())
        .map(said -> said.attempt().task() + ": " + said.status());
  }

  private Order nextMap(WorkerState seat, long nowMillis) {
    OptionalInt split = assigner.takeNear(seat, nowMillis);
    if (split.isEmpty()) {
      Optional<String> post = assigner.betterPost(state.totals().meanMillis(Role.MAP), nowMillis);
      if (post.isPresent()) {
        assigner.hireFor(post.get(), nowMillis);
        return dismiss(seat);
      }
      split = assigner.takeFar(seat, nowMillis);
    }
    return split.isPresent() ? assign(TaskId.map(split.getAsInt()), seat, nowMillis) : Order.WAIT;
  }

  private Order nextBackup(WorkerState seat, long nowMillis) {
    if (seat.standsBy && nowMillis < seat.nextLookMillis) {
      return Order.WAIT;
    }
    // A look goes through every running attempt, so the more there are, the rarer it is.
    seat.nextLookMillis = nowMillis + tasks.running(seat.role());
    Optional<RunningAttempt> straggler = backups.stragglerFor(seat, nowMillis);
    if (straggler.isEmpty()) {
      return backups.standBy(seat) ? Order.WAIT : dismiss(seat);
    }
    TaskId task = straggler.get().id.task();
    Order order = assign(task, seat, nowMillis);
    tasks.attemptsOf(task).forEach(rival -> rival.isRaced = true);
    return order;
  }

  private Order assign(TaskId task, WorkerState seat, long nowMillis) {
    Split split = task.isMap() ? state.splits().get(task.index()) : null;
    return Order.run(
        new Assignment(tasks.begin(task, seat, nowMillis).id, split, state.total(Role.MAP)));
  }

  private Order dismiss(WorkerState seat) {
    workers.dismiss(seat);
    return Order.EXIT;
  }

  private void seeOff(WorkerRegistry.Departure departure, long nowMillis) {
    WorkerState seat = departure.seat();
    String crash = departure.crash();
    pools.noteDeparture(nowMillis);
    if (crash == null) {
      evict(seat, TaskFailure.Blame.NOBODY, "its worker was deleted or evicted", nowMillis);
    } else if (seat.attempt != null) {
      evict(seat, TaskFailure.Blame.PROGRAM, crash, nowMillis);
    } else if (++idleCrashes >= MAX_IDLE_CRASHES) {
      outcomes.failJob(
          "The " + seat.role().label() + " workers keep crashing before they get a task: " + crash);
    }
  }

  private void checkOn(WorkerState seat, long nowMillis) {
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

  private void evict(WorkerState seat, TaskFailure.Blame blame, String reason, long nowMillis) {
    workers.remove(seat);
    if (seat.attempt != null) {
      outcomes.fail(seat.attempt, blame, reason, nowMillis);
    }
  }

  private void loseOutputsOn(String node, String reason) {
    state.outputsOn(node).forEach(output -> outcomes.lose(output, reason));
  }

  private Optional<RunningAttempt> live(AttemptId id) {
    return state.isClosed() ? Optional.empty() : tasks.find(id);
  }

  private TaskCounts counts(Role role) {
    boolean isCommitting = state.isClosed() && state.failure().isEmpty();
    // The job can finish while a lost map runs again, if no reducer needs its output any more.
    int done = isCommitting ? state.total(role) : state.totals().done(role);
    return new TaskCounts(
        state.total(role),
        state.isClosed() ? 0 : tasks.running(role),
        done,
        state.totals().retried(role));
  }
}
