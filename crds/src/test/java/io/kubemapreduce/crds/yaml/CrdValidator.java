package io.kubemapreduce.crds.yaml;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.re2j.Pattern;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.SimpleType;
import dev.cel.extensions.CelOptionalLibrary;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Judges a new spec by the CRD's schema and CEL rules, as the API server does. */
final class CrdValidator {
  private static final String RULES = "x-kubernetes-validations";

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_LONG_FOR_INTS);
  private static final Cel CEL =
      CelFactory.plannerCelBuilder()
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .addCompilerLibraries(CelOptionalLibrary.INSTANCE)
          .addRuntimeLibraries(CelOptionalLibrary.INSTANCE)
          .addVar("self", SimpleType.DYN)
          .build();

  /**
   * A field that is refused, and the CEL rule or the schema's keyword that refuses it. Only a CEL
   * rule has a message of ours.
   */
  record Violation(String path, Rule rule, String message) {}

  /** One use of a rule or a keyword. */
  record Rule(String schemaPath, String source) {}

  private final JsonNode specSchema;
  private final Map<String, CelRuntime.Program> programs = new HashMap<>();
  private final Map<List<Object>, Boolean> verdicts = new HashMap<>();

  CrdValidator(JsonNode specSchema) {
    this.specSchema = specSchema;
  }

  /** Returns every CEL rule that a new spec must pass. */
  List<Rule> celRules() {
    return celRules(specSchema, "spec");
  }

  private static List<Rule> celRules(JsonNode schema, String path) {
    List<Rule> rules = new ArrayList<>();
    onCreate(schema).forEach(rule -> rules.add(celRule(path, rule)));
    schema
        .path("properties")
        .forEachEntry((name, field) -> rules.addAll(celRules(field, path + "." + name)));
    Map.of("items", "[]", "additionalProperties", ".*")
        .forEach(
            (keyword, step) -> {
              if (schema.has(keyword)) {
                rules.addAll(celRules(schema.get(keyword), path + step));
              }
            });
    return rules;
  }

  List<Violation> check(JsonNode spec) {
    return check(specSchema, "spec", spec, "spec");
  }

  private List<Violation> check(JsonNode schema, String schemaPath, JsonNode value, String path) {
    List<Violation> found = new ArrayList<>();
    schema.forEachEntry(
        (keyword, limit) -> {
          if (!allows(keyword, limit, value)) {
            found.add(new Violation(path, new Rule(schemaPath, keyword), ""));
          }
        });
    for (int i = 0; schema.has("items") && value.isArray() && i < value.size(); i++) {
      found.addAll(
          check(schema.get("items"), schemaPath + "[]", value.get(i), path + "[" + i + "]"));
    }
    value.forEachEntry(
        (name, field) -> {
          boolean isMap = schema.has("additionalProperties");
          JsonNode inner =
              isMap ? schema.get("additionalProperties") : schema.path("properties").path(name);
          found.addAll(
              check(inner, schemaPath + "." + (isMap ? "*" : name), field, path + "." + name));
        });
    onCreate(schema)
        .filter(rule -> !holds(rule.get("rule").asText(), value))
        .map(
            rule ->
                new Violation(
                    path + rule.path("fieldPath").asText(),
                    celRule(schemaPath, rule),
                    message(rule, value)))
        .forEach(found::add);
    return found;
  }

  private static boolean allows(String keyword, JsonNode limit, JsonNode value) {
    return switch (keyword) {
      case "type" -> limit.asText().equals(typeOf(value));
      case "anyOf" -> limit.findValuesAsText("type").contains(typeOf(value));
      case "enum" -> limit.valueStream().anyMatch(value::equals);
      case "required" -> limit.valueStream().allMatch(name -> value.has(name.asText()));
      case "properties" -> value.propertyStream().allMatch(field -> limit.has(field.getKey()));
      case "pattern" ->
          !value.isTextual() || Pattern.compile(limit.asText()).matcher(value.asText()).find();
      case "minimum" -> !value.isNumber() || value.asDouble() >= limit.asDouble();
      case "maximum" -> !value.isNumber() || value.asDouble() <= limit.asDouble();
      case "minLength", "minItems" -> sizeOf(value) >= limit.asInt();
      case "maxLength", "maxItems", "maxProperties" -> sizeOf(value) <= limit.asInt();
      case "description", "items", "additionalProperties", RULES -> true;
      case "x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields" -> true;
      default -> throw new AssertionError("this validator does not know the keyword " + keyword);
    };
  }

  private static String typeOf(JsonNode value) {
    return value.isIntegralNumber()
        ? "integer"
        : value.getNodeType().name().toLowerCase(Locale.ROOT);
  }

  private static long sizeOf(JsonNode value) {
    return value.isTextual() ? value.asText().codePoints().count() : value.size();
  }

  /** A rule that reads {@code oldSelf} applies only to updates. */
  private static Stream<JsonNode> onCreate(JsonNode schema) {
    return schema
        .path(RULES)
        .valueStream()
        .filter(rule -> !rule.get("rule").asText().contains("oldSelf"));
  }

  private static Rule celRule(String schemaPath, JsonNode rule) {
    return new Rule(schemaPath, rule.get("rule").asText());
  }

  private String message(JsonNode rule, JsonNode value) {
    return rule.has("messageExpression")
            && evaluate(rule.get("messageExpression").asText(), value) instanceof String text
        ? text
        : rule.get("message").asText();
  }

  private boolean holds(String rule, JsonNode value) {
    return verdicts.computeIfAbsent(
        List.of(rule, value), unused -> evaluate(rule, value).equals(true));
  }

  private Object evaluate(String rule, JsonNode value) {
    try {
      if (!programs.containsKey(rule)) {
        programs.put(rule, CEL.createProgram(CEL.compile(rule).getAst()));
      }
      return programs.get(rule).eval(Map.of("self", JSON.convertValue(value, Object.class)));
    } catch (CelEvaluationException e) {
      return false; // Such as a value of the wrong type.
    } catch (CelValidationException e) {
      throw new AssertionError(rule + " does not compile", e);
    }
  }
}
