package io.kubemapreduce.crds.yaml;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.crds.job.Rules;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and checks the spec of a job that is to run on this machine. */
public final class LocalJobReader {
  /** With those that a cluster fills in, so that the output of {@code kubectl get} can be run. */
  private static final List<String> TOP_FIELDS =
      List.of("apiVersion", "kind", "metadata", "spec", "status");

  private LocalJobReader() {}

  /**
   * Reads a file that holds one MapReduceJob.
   *
   * @param inputs unless empty, used in place of {@code spec.input.paths}
   * @param output unless null, used in place of {@code spec.output.path}
   */
  public static JobSpec read(Path file, List<String> inputs, @Nullable String output)
      throws InvalidJobException {
    Field job = onlyDocument(file);
    checkEnvelope(job);
    Field spec = job.get("spec");
    Map<String, Object> replacements = new HashMap<>();
    if (!inputs.isEmpty()) {
      replacements.put("spec.input.paths", List.copyOf(inputs));
      replacements.put("spec.input.splitSizes", List.of());
    }
    if (output != null) {
      replacements.put("spec.output.path", output);
    }
    boolean hasPaths = !spec.get("hadoop").isSet();
    if (!hasPaths
        && (!replacements.isEmpty() || spec.get("input").isSet() || spec.get("output").isSet())) {
      throw spec.error(Rules.PATHS);
    }
    JobSpec bound =
        new Binder(replacements, hasPaths ? Set.of("spec.input", "spec.output") : Set.of())
            .record(spec, JobSpec.class);
    LocalRules.check(spec);
    if (hasPaths) {
      checkPaths(spec, inputs, output);
    }
    return bound;
  }

  private static void checkPaths(Field spec, List<String> inputs, @Nullable String output)
      throws InvalidJobException {
    checkInputs(spec.get("input").get("paths"), inputs);
    if (output == null) {
      LocalRules.checkLocation(spec.get("output").get("path"));
    } else {
      checkFlag("--output", output);
    }
  }

  private static Field onlyDocument(Path file) throws InvalidJobException {
    List<Field> documents = YamlFile.documents(file);
    if (documents.isEmpty()) {
      throw new InvalidJobException(file.toString(), "the file holds no job");
    }
    if (documents.size() > 1) {
      throw documents.get(1).error("is the file's second, and a local run takes only one");
    }
    return documents.get(0);
  }

  /** The kind comes first, since another resource's fields are not misspellings. */
  private static void checkEnvelope(Field job) throws InvalidJobException {
    if (job.get("kind").isSet()) {
      checkEquals(job.get("kind"), MapReduceJob.KIND);
    }
    Binder.checkNames(job, TOP_FIELDS);
    for (String name : List.of("apiVersion", "kind", "spec")) {
      if (!job.get(name).isSet()) {
        throw job.get(name).error("is required");
      }
    }
    checkEquals(job.get("apiVersion"), MapReduceJob.GROUP + "/" + MapReduceJob.VERSION);
  }

  private static void checkEquals(Field field, String expected) throws InvalidJobException {
    if (!field.text().equals(expected)) {
      throw field.error("must be " + expected + ", not " + field.text());
    }
  }

  private static void checkInputs(Field paths, List<String> replacements)
      throws InvalidJobException {
    for (String input : replacements) {
      checkFlag("--input", input);
    }
    if (replacements.isEmpty()) {
      for (Field path : paths.items()) {
        LocalRules.checkLocation(path);
      }
    }
  }

  private static void checkFlag(String flag, String location) throws InvalidJobException {
    Optional<String> problem = LocalRules.locationProblem(location);
    if (problem.isPresent()) {
      throw new InvalidJobException(flag, "the value " + problem.get());
    }
  }
}
