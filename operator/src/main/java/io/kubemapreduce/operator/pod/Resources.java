package io.kubemapreduce.operator.pod;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.kubemapreduce.crds.job.Requirements;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The CPU and memory of a job's pods. Nothing has a CPU limit unless its job asks for one. */
final class Resources {
  private static final String CPU = "cpu";
  private static final String MEMORY = "memory";

  private Resources() {}

  static ResourceRequirements coordinator(@Nullable Requirements defaults) {
    ResourceRequirements given = withDefaults(new ResourceRequirements(), defaults);
    Map<String, Quantity> requests = given.getRequests();
    Map<String, Quantity> limits = given.getLimits();
    if (!mentions(given, MEMORY)) {
      requests.put(MEMORY, new Quantity("256Mi"));
      limits.put(MEMORY, new Quantity("1Gi"));
    }
    requests.putIfAbsent(CPU, limits.getOrDefault(CPU, new Quantity("100m")));
    return given;
  }

  /** Returns what the spec's {@code field} asks for, with defaults for what it does not mention. */
  static ResourceRequirements worker(
      @Nullable JsonNode asked, String field, @Nullable Requirements defaults)
      throws UnusableSpecException {
    ResourceRequirements given =
        withDefaults(
            asked == null || asked.isNull()
                ? new ResourceRequirements()
                : SpecFragments.parse(asked, ResourceRequirements.class, field),
            defaults);
    Map<String, Quantity> requests = given.getRequests();
    Map<String, Quantity> limits = given.getLimits();
    // A worker sizes its buffers from its memory limit, so it always has one, and reserves it all.
    limits.putIfAbsent(MEMORY, requests.getOrDefault(MEMORY, new Quantity("1Gi")));
    requests.putIfAbsent(MEMORY, limits.get(MEMORY));
    requests.putIfAbsent(CPU, limits.getOrDefault(CPU, new Quantity("500m")));
    return given;
  }

  /**
   * Adds the defaults for the resources that are not mentioned, so that no request passes a limit.
   */
  private static ResourceRequirements withDefaults(
      ResourceRequirements asked, @Nullable Requirements defaults) {
    ResourceRequirements merged = asked.edit().build();
    merged.setRequests(
        merge(asked, asked.getRequests(), defaults == null ? null : defaults.requests()));
    merged.setLimits(merge(asked, asked.getLimits(), defaults == null ? null : defaults.limits()));
    return merged;
  }

  private static Map<String, Quantity> merge(
      ResourceRequirements asked,
      @Nullable Map<String, Quantity> own,
      @Nullable Map<String, Quantity> defaults) {
    Map<String, Quantity> amounts = new TreeMap<>(requireNonNullElse(defaults, Map.of()));
    amounts.keySet().removeIf(resource -> mentions(asked, resource));
    amounts.putAll(requireNonNullElse(own, Map.of()));
    return amounts;
  }

  private static boolean mentions(ResourceRequirements asked, String resource) {
    return Stream.of(asked.getRequests(), asked.getLimits())
        .anyMatch(amounts -> amounts != null && amounts.containsKey(resource));
  }
}
