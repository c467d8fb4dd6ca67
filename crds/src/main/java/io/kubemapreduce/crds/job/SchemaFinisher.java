package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNull;

import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;

/** Adds to the generated schema what annotations cannot say. Only the CRD generator loads it. */
public final class SchemaFinisher implements SchemaCustomizer.Customizer {

  /** The class of a condition is a library's, so its fields cannot be annotated. */
  private static final Map<String, String> CONDITION_DESCRIPTIONS =
      Map.of(
          "type", "Complete, Failed, Suspended or Finished.",
          "status", "True, False or Unknown.",
          "reason", "The cause, as one word for programs.",
          "message", "The cause, as a sentence for people.",
          "lastTransitionTime", "When the condition's status last changed.",
          "observedGeneration", "The metadata.generation that the condition was set for.");

  @Override
  public JSONSchemaProps apply(JSONSchemaProps job, String input, KubernetesSerialization unused) {
    job.setRequired(List.of("spec"));
    dropRepeatedRules(job);
    for (String pods : List.of("map", "reduce")) {
      for (JSONSchemaProps amounts : at(job, "spec", pods, "resources").getProperties().values()) {
        JSONSchemaProps amount = amounts.getAdditionalProperties().getSchema();
        amount.setPattern(Rules.QUANTITY);
        amount.setMaxLength(32L);
        amount.setMinimum(0.0);
      }
    }
    JSONSchemaProps condition = at(job, "status", "conditions").getItems().getSchema();
    CONDITION_DESCRIPTIONS.forEach((name, text) -> at(condition, name).setDescription(text));
    return job;
  }

  /** The generator finds a record component's rule twice: on its field and on its accessor. */
  private static void dropRepeatedRules(JSONSchemaProps schema) {
    schema.setXKubernetesValidations(
        schema.getXKubernetesValidations().stream().distinct().toList());
    schema.getProperties().values().forEach(SchemaFinisher::dropRepeatedRules);
    if (schema.getItems() != null) {
      dropRepeatedRules(schema.getItems().getSchema());
    }
  }

  private static JSONSchemaProps at(JSONSchemaProps root, String... path) {
    JSONSchemaProps schema = root;
    for (String name : path) {
      schema = requireNonNull(schema.getProperties().get(name), name);
    }
    return schema;
  }
}
