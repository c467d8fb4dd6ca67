package io.kubemapreduce.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ScaleDownGuardTest {
  private static final String AUTOSCALER = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
  private static final String KARPENTER = "karpenter.sh/do-not-disrupt";

  private final Map<String, String> annotations = new HashMap<>(Map.of(KARPENTER, "true"));

  @Test
  void aNodeIsProtectedUntilItsLastJobEndsAndKeepsAnAdministratorsMark() {
    sweep(Set.of("a", "b"), Set.of("a", "b"));
    sweep(Set.of("b"), Set.of());
    assertThat(annotations)
        .containsEntry(AUTOSCALER, "true")
        .containsEntry(ScaleDownGuard.JOBS, "b");
    assertThat(ScaleDownGuard.changes(annotations, Set.of("b"), Set.of())).isEmpty();

    sweep(Set.of(), Set.of());
    assertThat(annotations).containsOnlyKeys(KARPENTER);
  }

  private void sweep(Set<String> live, Set<String> mappingHere) {
    ScaleDownGuard.changes(annotations, live, mappingHere)
        .forEach((key, value) -> annotations.compute(key, (same, old) -> value));
  }
}
