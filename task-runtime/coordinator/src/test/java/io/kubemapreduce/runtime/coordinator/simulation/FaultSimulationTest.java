package io.kubemapreduce.runtime.coordinator.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.kubemapreduce.runtime.model.status.Phase;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The real coordinator and commit under seeded faults. docs/simulation.md has the model and the
 * commands.
 */
class FaultSimulationTest {
  private static final long FIRST_SEED = Long.getLong("simulation.seed", 0);
  private static final int SEEDS = Integer.getInteger("simulation.seeds", 500);

  @ParameterizedTest(name = "replace: {0}")
  @ValueSource(booleans = {false, true})
  void theInvariantsHoldWhateverFails(boolean replaces) {
    Multiset<Faults.Kind> struck = EnumMultiset.create(Faults.Kind.class);
    Multiset<Phase> ends = EnumMultiset.create(Phase.class);
    Multiset<ModelReader.Outcome> readings = EnumMultiset.create(ModelReader.Outcome.class);
    int replacements = 0;
    for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
      FaultSimulation simulation = new FaultSimulation(seed, replaces);
      simulation.run();
      struck.addAll(simulation.faults.struck);
      simulation.jobs.stream()
          .filter(job -> !job.hasVanished)
          .forEach(job -> ends.add(job.finalWord.phase()));
      readings.addAll(simulation.readings);
      replacements +=
          replaces ? simulation.reruns.invariants.of(FaultSimulation.OUTPUT).replacements : 0;
    }

    System.out.printf(
        "Seeds %d to %d: jobs %s; %d replacements; readers %s; faults %s%n",
        FIRST_SEED, FIRST_SEED + SEEDS - 1, ends, replacements, readings, struck);
    if (SEEDS >= 500) {
      assertThat(struck)
          .containsAll(
              Sets.filter(
                  EnumSet.allOf(Faults.Kind.class),
                  kind -> replaces || !Faults.Kind.OF_RERUNS.contains(kind)));
      assertThat(replacements).isGreaterThanOrEqualTo(replaces ? SEEDS / 2 : 0);
      assertThat(readings).contains(ModelReader.Outcome.values());
      assertThat(ends.count(Phase.SUCCEEDED)).isGreaterThan(SEEDS / 2);
    }
  }

  @Test
  void aSeedReplaysExactly() {
    for (long seed = 0; seed < 30; seed++) {
      assertThat(traceOf(seed, false)).isEqualTo(traceOf(seed, false));
      assertThat(traceOf(seed, true)).isEqualTo(traceOf(seed, true));
    }
  }

  private static String traceOf(long seed, boolean replaces) {
    FaultSimulation simulation = new FaultSimulation(seed, replaces);
    simulation.run();
    return simulation.time.now()
        + " "
        + simulation.random.nextLong()
        + " "
        + Maps.transformValues(simulation.store.files, content -> new String(content, UTF_8));
  }
}
