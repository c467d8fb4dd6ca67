package io.kubemapreduce.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.operator.Fixtures;
import io.kubemapreduce.operator.observe.Observation;
import io.kubemapreduce.operator.observe.ObservedPod;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class QuotaQueueTest {
  private static final QuotaQueue.Ticket OLD =
      new QuotaQueue.Ticket("team", "2030-01-01T11:00:00Z", "z");
  private static final QuotaQueue.Ticket YOUNG =
      new QuotaQueue.Ticket("team", "2030-01-01T11:30:00Z", "a");
  private static final Progress MAPPING = Progress.of(Phase.MAPPING, "");
  private static final Decision COORDINATOR =
      new Decision(MAPPING, OptionalInt.of(1), List.of(), List.of());
  private static final Decision WORKER =
      new Decision(MAPPING, OptionalInt.empty(), List.of(Fixtures.mapper("m")), List.of());
  private static final ObservedPod IDLE = Fixtures.coordinator(1, Fixtures.running());

  private final QuotaQueue line = new QuotaQueue();

  @Test
  void aRefusedWorkerStopsNewCoordinatorsInItsNamespaceAlone() {
    line.noteRefused(YOUNG, job(0, IDLE), WORKER);

    assertThat(line.admit(OLD, job(1), COORDINATOR).progress().message()).contains("quota");
    assertThat(line.admit(new QuotaQueue.Ticket("other", OLD.created(), "z"), job(1), COORDINATOR))
        .isEqualTo(COORDINATOR);
  }

  @Test
  void theYoungestIdleCoordinatorMakesRoomForTheOldestJob() {
    line.noteRefused(YOUNG, job(0, IDLE), WORKER);
    line.noteRefused(OLD, job(0, IDLE), WORKER);

    assertThat(line.admit(OLD, job(1, IDLE), WORKER)).isEqualTo(WORKER);
    assertThat(line.admit(YOUNG, job(1, IDLE), WORKER).delete()).containsExactly(IDLE);
    assertThat(
            line.admit(YOUNG, job(1, IDLE, Fixtures.worker("busy", 1, Fixtures.running())), WORKER)
                .delete())
        .isEmpty();
  }

  @Test
  void aJobThatIsGoneLeavesTheLine() {
    line.noteRefused(OLD, job(0, IDLE), WORKER);

    assertThat(line.admit(YOUNG, job(60), COORDINATOR)).isEqualTo(COORDINATOR);
  }

  private static Observation job(int second, ObservedPod... pods) {
    return new Observation(
        Fixtures.job("").getSpec(),
        null,
        null,
        List.of(pods),
        List.of(),
        null,
        false,
        Fixtures.NOON,
        Fixtures.NOON.plusSeconds(second));
  }
}
