package io.kubemapreduce.operator.pod;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.kubemapreduce.runtime.model.pod.PodContract;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Admits a user's pod template.
 *
 * <p>The operator may create pods anywhere, and must not lend that right. So a template holds only
 * fields that are listed here as harmless, and one that Kubernetes adds later is refused until it
 * is listed too.
 */
final class PodTemplates {
  private static final Set<String> TEMPLATE_FIELDS = Set.of("metadata", "spec");
  private static final Set<String> METADATA_FIELDS = Set.of("annotations", "labels");
  private static final Set<String> POD_FIELDS =
      Set.of(
          "affinity",
          "containers",
          "imagePullSecrets",
          "initContainers",
          "nodeSelector",
          "priorityClassName",
          "runtimeClassName",
          "schedulerName",
          "tolerations",
          "topologySpreadConstraints",
          "volumes");
  private static final Set<String> TASK_FIELDS =
      Set.of("env", "envFrom", "imagePullPolicy", "name", "volumeMounts");
  private static final Set<String> OTHER_CONTAINER_FIELDS =
      Set.of(
          "args",
          "command",
          "env",
          "envFrom",
          "image",
          "imagePullPolicy",
          "name",
          "resources",
          "restartPolicy",
          "volumeMounts",
          "workingDir");

  /** The kinds of volume that the restricted Pod Security level allows. */
  private static final Set<String> VOLUME_FIELDS =
      Set.of(
          "configMap",
          "csi",
          "downwardAPI",
          "emptyDir",
          "ephemeral",
          "name",
          "persistentVolumeClaim",
          "projected",
          "secret");

  /** Our own keys, and the annotation that turns AppArmor off. */
  private static final List<String> RESERVED_KEY_PREFIXES =
      List.of(Labels.PREFIX, "container.apparmor.security.beta.kubernetes.io/");

  private PodTemplates() {}

  /** Returns the template in the spec's {@code field}, with metadata and a spec even if empty. */
  static PodTemplateSpec admit(@Nullable JsonNode template, String field)
      throws UnusableSpecException {
    PodTemplateSpec parsed = new PodTemplateSpec();
    if (template != null && !template.isNull()) {
      parsed = SpecFragments.parse(template, PodTemplateSpec.class, field);
      allowOnly(TEMPLATE_FIELDS, template, field);
      checkMetadata(template.path("metadata"), field + ".metadata");
      checkSpec(template.path("spec"), field + ".spec");
    }
    return parsed.edit().editOrNewMetadata().endMetadata().editOrNewSpec().endSpec().build();
  }

  private static void checkMetadata(JsonNode metadata, String field) throws UnusableSpecException {
    allowOnly(METADATA_FIELDS, metadata, field);
    for (JsonNode labelsOrAnnotations : metadata) {
      for (Map.Entry<String, JsonNode> entry : labelsOrAnnotations.properties()) {
        if (RESERVED_KEY_PREFIXES.stream().anyMatch(entry.getKey()::startsWith)) {
          throw new UnusableSpecException(
              field + " may not use the reserved key " + entry.getKey() + ".");
        }
      }
    }
  }

  private static void checkSpec(JsonNode spec, String field) throws UnusableSpecException {
    allowOnly(POD_FIELDS, spec, field);
    for (JsonNode volume : spec.path("volumes")) {
      allowOnly(VOLUME_FIELDS, volume, field + ".volumes[]");
    }
    for (JsonNode container : spec.path("initContainers")) {
      allowOnly(OTHER_CONTAINER_FIELDS, container, field + ".initContainers[]");
    }
    JsonNode containers = spec.path("containers");
    for (JsonNode container : containers) {
      if (containers.size() > 1 || !container.path("name").asText().equals(PodContract.CONTAINER)) {
        throw new UnusableSpecException(
            field
                + ".containers may hold only the container named "
                + PodContract.CONTAINER
                + "; a sidecar goes in initContainers, with restartPolicy: Always.");
      }
      allowOnly(TASK_FIELDS, container, field + ".containers[]");
    }
  }

  private static void allowOnly(Set<String> allowed, JsonNode object, String field)
      throws UnusableSpecException {
    for (Map.Entry<String, JsonNode> entry : object.properties()) {
      if (!allowed.contains(entry.getKey())) {
        throw new UnusableSpecException(
            "%s may not set %s; it may set %s."
                .formatted(field, entry.getKey(), String.join(", ", new TreeSet<>(allowed))));
      }
    }
  }
}
