package io.kubemapreduce.operator.decide;

import static io.kubemapreduce.operator.Fixtures.NOON;
import static io.kubemapreduce.operator.Fixtures.coordinator;
import static io.kubemapreduce.operator.Fixtures.exited;
import static io.kubemapreduce.operator.Fixtures.mapper;
import static io.kubemapreduce.operator.Fixtures.running;
import static io.kubemapreduce.operator.Fixtures.worker;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.operator.Fixtures;
import io.kubemapreduce.operator.observe.Observation;
import io.kubemapreduce.operator.observe.ObservedPod;
import io.kubemapreduce.operator.status.FailureReason;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.status.LocalityCounts;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import io.kubemapreduce.runtime.model.sync.SyncResponse;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Suspension, the deadline and deletion, on either side of the commit. */
class StoppingTest {
  private static final Progress REDUCING = reducing(1);
  private static final Progress COMMITTING = reducing(2);
  private static final ObservedPod ALIVE = coordinator(1, running());
  private static final ObservedPod DEAD = coordinator(1, exited(137, ""));

  private static final String HADOOP = "hadoop: {jar: job.jar}, ";

  private enum Stop {
    SUSPENSION("suspend: true"),
    DEADLINE("activeDeadlineSeconds: 1"),
    DELETION("");

    private final String spec;

    Stop(String spec) {
      this.spec = spec;
    }
  }

  private Stop stop = Stop.SUSPENSION;
  private JobStatus status = Fixtures.statusAfter(null, REDUCING, NOON);
  private String moreSpec = "";
  private SyncResponse response;
  private boolean isDrained;
  private Instant watchedSince = NOON;

  private static Progress reducing(int done) {
    return new Progress(
        Phase.REDUCING,
        new TaskCounts(1, 0, 1, 0),
        new TaskCounts(2, 0, done, 0),
        LocalityCounts.NONE,
        Map.of(),
        "");
  }

  private void answer(Progress progress) {
    response = new SyncResponse(1, progress, List.of(mapper("wanted")), List.of());
  }

  private Decision decide(int second, ObservedPod... pods) {
    return Decider.decide(
        new Observation(
            Fixtures.job(moreSpec + stop.spec).getSpec(),
            status,
            stop == Stop.DELETION ? NOON : null,
            List.of(pods),
            List.of(),
            response,
            isDrained,
            watchedSince,
            NOON.plusSeconds(second)));
  }

  @ParameterizedTest
  @EnumSource
  void aCommitIsLetFinishAlsoByASuccessor(Stop how) {
    stop = how;
    isDrained = true;
    answer(COMMITTING);
    Decision waiting = decide(9999, ALIVE);
    assertThat(waiting)
        .isEqualTo(Decision.report(COMMITTING.withMessage(Decider.FINISHING_COMMIT)));

    status = Fixtures.statusAfter(status, waiting.progress(), NOON);
    response = null;
    assertThat(decide(9999, DEAD).startCoordinator()).hasValue(2);

    answer(Progress.of(Phase.PLANNING, ""));
    assertThat(decide(9999, DEAD, coordinator(2, running()))).isEqualTo(waiting);

    answer(COMMITTING.succeeded());
    assertThat(decide(9999, DEAD, coordinator(2, running())).progress())
        .isEqualTo(COMMITTING.succeeded());
  }

  @ParameterizedTest
  @EnumSource
  void theStatusIsNoProofThatADeadCoordinatorHadNotBegunToCommit(Stop how) {
    stop = how;

    assertThat(decide(2, DEAD).startCoordinator()).hasValue(2);
  }

  @ParameterizedTest
  @EnumSource
  void aCommitThatAnUpgradeInterruptsGetsASuccessor(Stop how) {
    stop = how;
    status = Fixtures.statusAfter(status, COMMITTING, NOON);
    ObservedPod old = Fixtures.outdated(ALIVE);

    assertThat(decide(9999, old).delete()).containsExactly(old);
    assertThat(decide(9999, old).progress().isCommitting()).isTrue();
    assertThat(decide(9999, Fixtures.outdated(DEAD)).startCoordinator()).hasValue(2);
  }

  @Test
  void aJobWithADriverIsSuspendedOnlyOnceASuccessorHasAskedForThat() throws Exception {
    moreSpec = HADOOP;
    isDrained = true;
    status = Fixtures.statusAfter(status, COMMITTING, NOON);
    assertThat(decide(0, DEAD).startCoordinator()).hasValue(2);

    WorkerRequest driver = new WorkerRequest("driver", Role.DRIVER, null, null, false);
    ObservedPod earlierDriver =
        Fixtures.withStatus(
            Fixtures.PODS.worker(Fixtures.job(HADOOP), driver, 1, "a:1"), running());
    ObservedPod successor = coordinator(2, running());
    Progress planning = Progress.of(Phase.PLANNING, "");
    response = new SyncResponse(1, planning, List.of(), List.of());
    assertThat(decide(0, successor, earlierDriver).progress().isCommitting()).isTrue();

    response = new SyncResponse(2, planning, List.of(driver), List.of());
    assertThat(decide(0, successor).progress().phase()).isEqualTo(Phase.SUSPENDED);

    answer(COMMITTING.idle(Phase.PLANNING, "between two jobs"));
    assertThat(decide(0, ALIVE, earlierDriver).progress().phase()).isEqualTo(Phase.SUSPENDED);
  }

  @Test
  void aSuspensionTakesTheWorkersFirstAndTheCoordinatorOnceItHasCaughtUp() {
    ObservedPod busy = worker("busy", 1, running());
    answer(REDUCING);
    assertThat(decide(0, ALIVE, busy))
        .isEqualTo(Decision.report(REDUCING.withMessage(Decider.STOPPING)).deleting(List.of(busy)));
    assertThat(decide(0, ALIVE).delete()).isEmpty();

    isDrained = true;
    Decision suspended = decide(0, ALIVE);
    assertThat(suspended.progress().phase()).isEqualTo(Phase.SUSPENDED);
    assertThat(suspended.delete()).containsExactly(ALIVE);

    answer(Progress.of(Phase.PLANNING, ""));
    assertThat(decide(0, ALIVE).delete()).as("a successor that reads the journal").isEmpty();
  }

  @Test
  void aSuspendedJobGetsACoordinatorOnlyToResumeOrToCleanUp() {
    status = Fixtures.statusAfter(status, REDUCING.idle(Phase.SUSPENDED, ""), NOON);
    assertThat(decide(9999).startCoordinator()).isEmpty();

    stop = Stop.DEADLINE;
    assertThat(decide(9999).progress().phase()).isEqualTo(Phase.PENDING);
    assertThat(decide(9999).startCoordinator()).hasValue(1);

    stop = Stop.DELETION;
    assertThat(decide(0).startCoordinator()).hasValue(1);
  }

  @ParameterizedTest
  @EnumSource
  void aJobThatHasNotBegunStopsAtOnce(Stop how) {
    stop = how;
    status = Fixtures.statusAfter(null, Progress.of(Phase.PENDING, ""), NOON);

    assertThat(decide(2, coordinator(1, "")).progress().phase())
        .isEqualTo(how == Stop.SUSPENSION ? Phase.SUSPENDED : Phase.FAILED);
  }

  @Test
  void aSilentCoordinatorHasItsGraceFromWhenAnOperatorCouldTellIt() {
    stop = Stop.DEADLINE;
    assertThat(decide(61, ALIVE).progress().phase()).isEqualTo(Phase.REDUCING);
    assertThat(decide(62, ALIVE).reason()).isEqualTo(FailureReason.DEADLINE_EXCEEDED);

    watchedSince = NOON.plusSeconds(9000);
    assertThat(decide(9001, ALIVE).progress().phase()).isEqualTo(Phase.REDUCING);
  }

  @Test
  void theMessageNamesTheDeadlineUnlessTheCommitItselfFailed() {
    stop = Stop.DEADLINE;
    answer(REDUCING.failed("stopped"));
    assertThat(decide(2, ALIVE).progress().message()).contains("activeDeadlineSeconds");
    assertThat(decide(2, ALIVE).reason()).isEqualTo(FailureReason.DEADLINE_EXCEEDED);

    answer(COMMITTING.failed("refused"));
    assertThat(decide(2, ALIVE)).isEqualTo(Decision.report(COMMITTING.failed("refused")));

    moreSpec = HADOOP;
    answer(COMMITTING.failed("stopped between two jobs"));
    assertThat(decide(2, ALIVE).reason()).isEqualTo(FailureReason.DEADLINE_EXCEEDED);
  }

  @Test
  void coordinatorsThatKeepCrashingEndTheWait() {
    ObservedPod[] crashed =
        IntStream.rangeClosed(1, Decider.MAX_COORDINATOR_CRASHES)
            .mapToObj(n -> coordinator(n, exited(1, "")))
            .toArray(ObservedPod[]::new);
    assertThat(decide(0, crashed).progress().phase()).isEqualTo(Phase.SUSPENDED);

    status = Fixtures.statusAfter(status, COMMITTING, NOON);
    assertThat(decide(0, crashed).progress())
        .returns(Phase.FAILED, Progress::phase)
        .matches(end -> end.message().endsWith("whole only if it has _SUCCESS."));
  }
}
