package io.kubemapreduce.runtime.model.pod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.status.LocalityCounts;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.StepProgress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names and numbers are random, so that they hardly compress. */
class TerminationMessageTest {
  private final Random random = new Random(1);

  @Test
  void aShortStatusIsPlainJson() {
    Progress progress = Progress.of(Phase.FAILED, "why");

    assertThat(TerminationMessage.of(progress)).isEqualTo(Json.write(progress));
    assertThat(roundTrip(progress)).isEqualTo(progress);
  }

  @Test
  void theMostStepsLoseNothing() {
    Progress progress = with32Steps(1000, 10, text(500, 'a', 'z'));

    assertThat(roundTrip(progress)).isEqualTo(progress);
  }

  @Test
  void aLongMessageIsCutBeforeAnyCounterGoes() {
    Progress progress = with32Steps(1000, 10, text(9000, 'a', 'z'));

    assertThat(roundTrip(progress))
        .isEqualTo(progress.withMessage(progress.message().substring(0, 397) + "..."));
  }

  @Test
  void theProgramsCountersGoBeforeTheEngines() {
    assertThat(roundTrip(with32Steps(1_000_000, 200, text(400, 'a', 'z'))).counters())
        .hasSize(EngineCounter.values().length);
  }

  @Test
  void atWorstTheStepsStay() {
    // The steps' counts add up to the job's, which is an int.
    Progress progress = with32Steps(Integer.MAX_VALUE / 32, 200, text(9000, 0x10000, 0x10FFFF));

    Progress read = roundTrip(progress);

    assertThat(read.steps()).isEqualTo(progress.steps());
    assertThat(read.message()).startsWith(progress.message().substring(0, 100));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Killed", "exec: no such file", "{", "{}"})
  void otherTextIsNoStatus(String message) {
    assertThat(TerminationMessage.read(message)).isEmpty();
  }

  private static Progress roundTrip(Progress progress) {
    byte[] message = TerminationMessage.of(progress);
    assertThat(message.length).isLessThanOrEqualTo(TerminationMessage.MAX_BYTES);
    return TerminationMessage.read(new String(message, UTF_8)).orElseThrow();
  }

  private Progress with32Steps(int maxTasks, int ownCounters, String message) {
    Map<String, Long> counters = new HashMap<>();
    Stream.concat(
            Stream.of(EngineCounter.values()).map(Enum::name),
            Stream.generate(() -> text(20, 'a', 'z')).limit(ownCounters))
        .forEach(name -> counters.put(name, random.nextLong(1000L * maxTasks)));
    List<StepProgress> steps =
        Stream.generate(
                () ->
                    new StepProgress(
                        text(32, 'a', 'z'),
                        Phase.SUCCEEDED,
                        random.nextInt(1000),
                        tasks(maxTasks),
                        tasks(maxTasks)))
            .limit(32)
            .toList();
    return new Progress(
        Phase.FAILED,
        tasks(maxTasks),
        tasks(maxTasks),
        LocalityCounts.NONE,
        counters,
        message,
        steps);
  }

  private TaskCounts tasks(int max) {
    return new TaskCounts(random.nextInt(max), 0, random.nextInt(max), random.nextInt(max));
  }

  private String text(int length, int first, int last) {
    return new String(random.ints(length, first, last + 1).toArray(), 0, length);
  }
}
