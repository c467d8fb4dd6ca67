package io.kubemapreduce.crds.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.kubemapreduce.crds.job.Rules;
import io.kubemapreduce.crds.yaml.CrdValidator.Rule;
import io.kubemapreduce.crds.yaml.CrdValidator.Violation;
import java.io.File;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Holds a local run's checks to the CRD's. Each seed walks from a valid spec, one change at a time,
 * and keeps the changes that both accept.
 */
class LocalRulesTest {
  private static final int SEEDS = Integer.getInteger("seeds", 300);
  private static final int STEPS = 50;
  private static final int MAX_KEPT_CHARACTERS = 1000;
  private static final YAMLMapper YAML = new YAMLMapper();
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\x7f-\\x9f\\x{2028}]");

  /** Where a local run takes plain paths too, and so has words of its own. */
  private static final String LOCATIONS =
      "spec\\.(input\\.paths|output\\.path|files\\[\\d*]\\.from|java\\.jars|hadoop\\.jar)(\\[\\d*])?";

  private static final String PATHS = "input: {paths: ['s3://b/k']}, output: {path: 's3://b'}, ";
  private static final List<String> STARTS =
      List.of(
          PATHS + "streaming: {mapper: a}, storage: {endpoint: 'http://h'}",
          PATHS + "streaming: {mapper: a, aggregate: sum, keyFields: 2, sort: [{field: 2}]}",
          PATHS + "streaming: {mapper: a, dialect: hadoop, options: []}, reduce: {partitions: 0}",
          PATHS + "java: {class: a, jars: ['s3://b/k']}, files: [{name: a, from: 's3://b/k'}]",
          PATHS + "java: {class: a}, files: [{configMap: a}]",
          "hadoop: {jar: 's3://b/k'}, files: [{name: a, content: a}]");

  @Test
  void aLocalRunAndTheCrdRefuseTheSameSpecsInTheSameWords() throws IOException {
    JsonNode schema =
        YAML.readTree(new File("target/crd/mapreducejobs.kubemapreduce.io-v1.yml"))
            .at("/spec/versions/0/schema/openAPIV3Schema/properties/spec");
    CrdValidator crd = new CrdValidator(schema);
    Set<Rule> brokenAlone = new HashSet<>();
    Map<String, String> disagreements = new TreeMap<>();

    for (int seed = 0; seed < SEEDS; seed++) {
      SpecMutator mutator = new SpecMutator(schema, seed);
      JsonNode valid = YAML.readTree("{" + STARTS.get(seed % STARTS.size()) + "}");
      for (int step = 0; step < STEPS; step++) {
        JsonNode spec = mutator.mutate(valid);
        String text = asYaml(spec);
        List<Violation> violations = crd.check(withoutPlainPaths(spec, "spec"));
        Optional<String> refusal = localRefusal(text);
        if (violations.size() == 1) {
          brokenAlone.add(violations.get(0).rule());
        }
        if (!agree(violations, refusal, spec)) {
          disagreements.putIfAbsent(
              violations.stream().map(Violation::rule).findFirst() + " against " + refusal,
              "seed %d: %.1500s%n".formatted(seed, text));
        } else if (violations.isEmpty()
            && refusal.isEmpty()
            && text.length() < MAX_KEPT_CHARACTERS) {
          valid = spec;
        }
      }
    }

    assertThat(disagreements).isEmpty();
    assertThat(crd.celRules())
        .as("Some spec must break each rule and no other; add to STARTS or SpecMutator.TEXTS")
        .isNotEmpty()
        .isSubsetOf(brokenAlone);
  }

  private static boolean agree(
      List<Violation> violations, Optional<String> refusal, JsonNode spec) {
    return refusal.isEmpty()
        ? violations.isEmpty()
        : isForClusterOnly(refusal.get(), spec)
            || violations.stream().anyMatch(violation -> saysTheSame(violation, refusal.get()));
  }

  private static boolean isForClusterOnly(String refusal, JsonNode spec) {
    return (refusal.contains("needs a cluster") && spec.findValue("configMap") != null)
        || (refusal.contains("is a node dataset") && spec.toString().contains("\"node://"));
  }

  /** A local run may name a field inside the one that the CRD names. */
  private static boolean saysTheSame(Violation violation, String refusal) {
    String message = violation.rule().message();
    if (message.equals(Rules.PATHS)
        && refusal.matches("spec\\.(in|out)put\\.paths? is required.")) {
      return true; // The command line could have given the path.
    }
    return refusal.startsWith(violation.path())
        && (refusal.endsWith(" " + message + ".")
            || message.isEmpty()
            || violation.path().matches(LOCATIONS));
  }

  /** Puts a URL in place of each plain path, as long as the path if that is near the limit. */
  private static JsonNode withoutPlainPaths(JsonNode value, String path) {
    if (value.isObject()) {
      ObjectNode copy = YAML.createObjectNode();
      value.forEachEntry(
          (name, field) -> copy.set(name, withoutPlainPaths(field, path + "." + name)));
      return copy;
    }
    if (value.isArray()) {
      ArrayNode copy = YAML.createArrayNode();
      value.forEach(item -> copy.add(withoutPlainPaths(item, path + "[]")));
      return copy;
    }
    String text = value.asText();
    if (!value.isTextual()
        || !path.matches(LOCATIONS)
        || !text.matches("(?![A-Za-z][A-Za-z0-9+.-]*://)[^\0]+")) {
      return value;
    }
    String bucket = "s3://b/";
    int length = text.codePointCount(0, text.length());
    return new TextNode(bucket + "k".repeat(Math.max(1, length - bucket.length())));
  }

  /** JSON is YAML, but for characters that YAML takes only as escapes. */
  private static String asYaml(JsonNode spec) {
    return UNPRINTABLE
        .matcher(spec.toString())
        .replaceAll(match -> "\\\\u%04x".formatted((int) match.group().charAt(0)));
  }

  private static Optional<String> localRefusal(String spec) {
    try {
      new JobReader(JobReader.Target.THIS_MACHINE, List.of(), null)
          .read("{apiVersion: kubemapreduce.io/v1alpha1, kind: MapReduceJob, spec: " + spec + "}");
      return Optional.empty();
    } catch (InvalidJobException e) {
      return Optional.of(e.getMessage().replaceFirst("^the command line: ", ""));
    }
  }
}
