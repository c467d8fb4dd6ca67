package io.kubemapreduce.operator.pod;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The CPU and memory of a job's pods. Nothing has a CPU limit unless its job asks for one. */
final class Resources {
  private static final String CPU = "cpu";
  private static final String MEMORY = "memory";

  private Resources() {}

  static ResourceRequirements coordinator() {
    return new ResourceRequirementsBuilder()
        .addToRequests(CPU, new Quantity("100m"))
        .addToRequests(MEMORY, new Quantity("256Mi"))
        .addToLimits(MEMORY, new Quantity("1Gi"))
        .build();
  }

  /** Returns what the spec's {@code field} asks for, with defaults for what it does not mention. */
  static ResourceRequirements worker(@Nullable JsonNode asked, String field)
      throws UnusableSpecException {
    ResourceRequirements given =
        asked == null || asked.isNull()
            ? new ResourceRequirements()
            : SpecFragments.parse(asked, ResourceRequirements.class, field);
    Map<String, Quantity> requests =
        new TreeMap<>(requireNonNullElse(given.getRequests(), Map.of()));
    Map<String, Quantity> limits = new TreeMap<>(requireNonNullElse(given.getLimits(), Map.of()));
    // A worker sizes its buffers from its memory limit, so it always has one, and reserves it all.
    limits.putIfAbsent(MEMORY, requests.getOrDefault(MEMORY, new Quantity("1Gi")));
    requests.putIfAbsent(MEMORY, limits.get(MEMORY));
    requests.putIfAbsent(CPU, limits.getOrDefault(CPU, new Quantity("500m")));
    return given.edit().withRequests(requests).withLimits(limits).build();
  }
}
