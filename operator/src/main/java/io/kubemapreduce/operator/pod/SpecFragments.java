package io.kubemapreduce.operator.pod;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** Parses the parts of a spec that the CRD's schema leaves unchecked. */
final class SpecFragments {
  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

  private SpecFragments() {}

  /** Parses the value of the spec's {@code field}, and names the place of any mistake. */
  static <T> T parse(JsonNode value, Class<T> type, String field) throws UnusableSpecException {
    try {
      return SERIALIZATION.convertValue(value, type);
    } catch (IllegalArgumentException e) {
      String place = e.getCause() instanceof JsonMappingException cause ? pathOf(cause) : "";
      throw new UnusableSpecException(field + place + " has a value of the wrong type.");
    }
  }

  private static String pathOf(JsonMappingException mistake) {
    return mistake.getPath().stream()
        .map(
            step ->
                step.getFieldName() != null
                    ? "." + step.getFieldName()
                    : "[" + step.getIndex() + "]")
        .collect(joining());
  }
}
