package io.kubemapreduce.operator.observe;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.operator.Fixtures;
import io.kubemapreduce.operator.status.FailureReason;
import io.kubemapreduce.operator.status.Statuses;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PrerequisitesTest {
  private final Map<String, MapReduceJob> jobs = new HashMap<>();

  @Test
  void onlyJobsThatHaveNotSucceededAreWaitedFor() {
    add("done", Phase.SUCCEEDED);
    add("busy", Phase.MAPPING);

    assertThat(of(add("last", Phase.PENDING, "done", "busy", "absent")))
        .isEqualTo(
            new Prerequisites(
                List.of("busy", "absent"),
                false,
                "Waiting for these jobs to succeed: busy, absent (which does not exist yet)."));
  }

  @Test
  void aJobThatWasSeenToSucceedMayBeDeleted() {
    MapReduceJob last = add("last", Phase.PENDING, "gone");
    last.setStatus(
        Fixtures.statusAfter(last.getStatus(), Progress.of(Phase.PENDING, ""), Fixtures.NOON));

    assertThat(of(last).areMet()).isTrue();
  }

  @Test
  void aFailureIsPassedOn() {
    add("broken", Phase.FAILED);

    assertThat(of(add("last", Phase.PENDING, "broken")))
        .returns(true, Prerequisites::areHopeless)
        .returns("The job broken, which this one comes after, has failed.", Prerequisites::message);
  }

  @Test
  void aJobThatIsBeingDeletedCountsAsGone() {
    add("going", Phase.FAILED).getMetadata().setDeletionTimestamp(Fixtures.NOON.toString());

    assertThat(of(add("last", Phase.PENDING, "going")))
        .returns(false, Prerequisites::areHopeless)
        .returns(List.of("going"), Prerequisites::waitingFor);
  }

  @Test
  void aCircleIsNamedToItsMembersAlone() {
    MapReduceJob first = add("a", Phase.PENDING, "b");
    add("b", Phase.PENDING, "c");
    add("c", Phase.PENDING, "a");

    assertThat(of(first).message()).endsWith("circle: a after b after c after a.");
    assertThat(of(add("self", Phase.PENDING, "self")).message())
        .endsWith("circle: self after self.");
    assertThat(of(add("outside", Phase.PENDING, "a")).areHopeless()).isFalse();
  }

  @Test
  void theClockStartsWhenTheWaitEnds() {
    JobStatus waiting = add("last", Phase.PENDING, "first").getStatus();
    JobStatus released =
        Fixtures.statusAfter(waiting, Progress.of(Phase.PENDING, ""), Fixtures.NOON.plusSeconds(9));

    assertThat(waiting.startTime()).isNull();
    assertThat(released.startTime()).isEqualTo("2030-01-01T12:00:09Z");
  }

  private Prerequisites of(MapReduceJob job) {
    return Prerequisites.of(job, name -> Optional.ofNullable(jobs.get(name)));
  }

  private MapReduceJob add(String name, Phase phase, String... after) {
    MapReduceJob job = Fixtures.job("after: " + List.of(after));
    job.getMetadata().setName(name);
    job.setStatus(
        Statuses.next(
            null, Progress.of(phase, ""), FailureReason.OTHER, List.of(after), Fixtures.NOON));
    jobs.put(name, job);
    return job;
  }
}
