package io.kubemapreduce.crds.job;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Writes the reference page from the CRD's schema. */
final class SpecReference {
  static final String REGENERATE = "mvn -pl crds -am test -Dregenerate";

  private static final String HEAD =
      """
      # The MapReduceJob reference

      <!-- Generated from the CRD. Change the model in crds/, and run: %s -->

      `kubectl explain mapreducejob.spec` gives the same fields from a cluster. The short name is `mrj`.
      [Writing jobs](writing-jobs.md) shows how they work together.
      """
          .formatted(REGENERATE);

  private static final String TABLE_HEAD = "\n| Field | Type | Meaning |\n|---|---|---|\n";

  private final StringBuilder page = new StringBuilder(HEAD);

  private SpecReference() {}

  static String of(JsonNode schema) {
    SpecReference reference = new SpecReference();
    JsonNode spec = schema.at("/properties/spec");
    reference.section("## ", "spec", spec, false);
    for (Map.Entry<String, JsonNode> field : spec.path("properties").properties()) {
      if (hasFields(field.getValue())) {
        reference.section("### ", "spec." + field.getKey(), field.getValue(), true);
      }
    }
    reference.section("## ", "status", schema.at("/properties/status"), true);
    return reference.page.toString();
  }

  private void section(String level, String path, JsonNode schema, boolean isDeep) {
    page.append("\n%s`%s`\n\n%s\n".formatted(level, path, description(schema)));
    page.append(TABLE_HEAD);
    rows("", element(schema), isDeep);
    String rules =
        Stream.of(schema, schema.path("items"))
            .flatMap(part -> part.path("x-kubernetes-validations").valueStream())
            // The description has said what may change.
            .filter(rule -> !rule.get("rule").asText().contains("oldSelf"))
            .map(
                rule ->
                    "- `%s%s` %s.\n"
                        .formatted(
                            path,
                            rule.path("fieldPath").asText(),
                            escape(rule.get("message").asText())))
            .collect(joining());
    page.append(rules.isEmpty() ? "" : "\n" + rules);
  }

  private void rows(String prefix, JsonNode object, boolean isDeep) {
    List<String> required = object.path("required").valueStream().map(JsonNode::asText).toList();
    for (Map.Entry<String, JsonNode> entry : object.path("properties").properties()) {
      String name = prefix + entry.getKey();
      JsonNode field = entry.getValue();
      page.append(
          "| %s | %s%s | %s |\n"
              .formatted(
                  (hasFields(field) && !isDeep ? "[`%1$s`](#spec%1$s)" : "`%s`").formatted(name),
                  type(field),
                  required.contains(entry.getKey()) ? ", **required**" : "",
                  description(field)));
      if (isDeep) {
        rows(name + (field.has("items") ? "[]." : "."), element(field), true);
      }
    }
  }

  private static String type(JsonNode field) {
    if (field.has("enum")) {
      return field
          .get("enum")
          .valueStream()
          .map(value -> "`" + value.asText() + "`")
          .collect(joining(", "));
    }
    if (field.has("x-kubernetes-int-or-string")) {
      return "quantity";
    }
    if (field.has("items")) {
      return "list of " + type(field.get("items")) + limit(field, "maxItems");
    }
    if (field.has("additionalProperties")) {
      return "map of " + type(field.get("additionalProperties")) + limit(field, "maxProperties");
    }
    String type = field.path("type").asText("object");
    return field.has("maximum")
        ? String.format(
            Locale.ROOT,
            "%s, %,d to %,d",
            type,
            field.get("minimum").asLong(),
            field.get("maximum").asLong())
        : type;
  }

  private static String limit(JsonNode field, String keyword) {
    return field.has(keyword) ? ", up to " + field.get(keyword).asInt() : "";
  }

  private static JsonNode element(JsonNode field) {
    return field.has("items") ? field.get("items") : field;
  }

  private static boolean hasFields(JsonNode field) {
    return element(field).has("properties");
  }

  private static String description(JsonNode field) {
    return escape(field.path("description").asText());
  }

  /** An underscore inside a word means nothing to Markdown. */
  private static String escape(String text) {
    return text.replaceAll("[|*<]|(?<!\\w)_", "\\\\$0");
  }
}
