package io.kubemapreduce.crds.yaml;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.crds.job.Rules;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and checks jobs' YAML. Every mistake is named with its place. */
public final class JobReader {
  /** With those that a cluster fills in, so that the output of {@code kubectl get} can be run. */
  private static final List<String> TOP_FIELDS =
      List.of("apiVersion", "kind", "metadata", "spec", "status");

  /** Where the jobs are to run. */
  public enum Target {
    THIS_MACHINE,
    /** Only names, types and limits are checked. The API server has the other rules. */
    CLUSTER
  }

  private final Target target;
  private final List<String> inputs;
  private final @Nullable String output;
  private final Overrides overrides;

  /**
   * Takes the paths that the command line gave.
   *
   * @param inputs unless empty, used in place of {@code spec.input.paths}
   * @param output unless null, used in place of {@code spec.output.path}
   */
  public JobReader(Target target, List<String> inputs, @Nullable String output) {
    this(target, inputs, output, Overrides.NONE);
  }

  public JobReader(
      Target target, List<String> inputs, @Nullable String output, Overrides overrides) {
    this.overrides = overrides;
    this.target = target;
    this.inputs = List.copyOf(inputs);
    this.output = output;
  }

  /** Returns a file's jobs, each after those of the file that it waits for. */
  public List<JobDocument> read(Path file) throws InvalidJobException {
    return read(new JobSelection(file, null));
  }

  /** Does the same for the jobs that are meant. The others need not be right. */
  public List<JobDocument> read(JobSelection file) throws InvalidJobException {
    List<Field> documents = file.documents();
    if (documents.size() > 1 && (output != null || !inputs.isEmpty())) {
      throw documents
          .get(1)
          .error(
              "is the file's second, and --input and --output fit only one; choose it with "
                  + file
                  + "#NAME");
    }
    RunOrder order = new RunOrder();
    for (Field document : documents) {
      order.add(job(document), document);
    }
    return order.jobs();
  }

  /** Returns a job that a command line stands for, given as YAML. */
  public JobDocument read(String yaml) throws InvalidJobException {
    return job(YamlFile.documents(yaml, mark -> Field.COMMAND_LINE).get(0));
  }

  /** Returns the one job that is meant, or refuses a pipeline. */
  public JobDocument readOne(JobSelection file) throws InvalidJobException {
    return job(file.document());
  }

  /** Returns what names that job. Its spec may lack what flags gave it. */
  public ObjectMeta readMetadata(JobSelection file) throws InvalidJobException {
    Field document = file.document();
    checkEnvelope(document);
    return metadata(document);
  }

  private JobDocument job(Field document) throws InvalidJobException {
    checkEnvelope(document);
    return new JobDocument(metadata(document), spec(overrides.applyTo(document.get("spec"))));
  }

  private JobSpec spec(Field spec) throws InvalidJobException {
    Map<String, Object> replacements = new HashMap<>();
    if (!inputs.isEmpty()) {
      replacements.put("spec.input.paths", inputs);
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
    Set<String> required = new HashSet<>(Set.of("spec.streaming.mapper"));
    if (hasPaths) {
      required.add("spec.output");
      if (readsInput(spec)) {
        required.add("spec.input");
      }
    }
    JobSpec bound = new Binder(replacements, required).record(spec, JobSpec.class);
    if (target == Target.THIS_MACHINE) {
      LocalRules.check(spec);
      LocalStepRules.check(spec);
      if (hasPaths) {
        checkLocalPaths(spec);
      }
    }
    RunRules.check(bound, spec);
    return bound;
  }

  /** Whether the job reads {@code spec.input}. If it does not, nothing may give that a value. */
  private boolean readsInput(Field spec) throws InvalidJobException {
    List<Field> steps = spec.get("steps").items();
    if (steps.isEmpty() || !steps.get(0).get("inputs").isSet()) {
      return true;
    }
    if (!inputs.isEmpty()) {
      throw new InvalidJobException(
          "--input",
          "this replaces spec.input.paths, but the job's first step has inputs of its own; change their paths in the file");
    }
    if (spec.get("input").isSet()) {
      throw spec.get("input").error(Rules.UNUSED_INPUT);
    }
    return false;
  }

  /** Leaves out what a cluster fills in, such as the UID. */
  private ObjectMeta metadata(Field document) throws InvalidJobException {
    Field metadata = document.get("metadata");
    Field name = metadata.get("name");
    Field namespace = metadata.get("namespace");
    if (target == Target.CLUSTER && !name.isSet()) {
      throw name.error("is required");
    }
    return new ObjectMetaBuilder()
        .withName(JobSelection.nameOf(document))
        .withNamespace(namespace.isSet() ? namespace.text() : null)
        .withLabels(texts(metadata.get("labels")))
        .withAnnotations(texts(metadata.get("annotations")))
        .build();
  }

  private static Map<String, String> texts(Field mapping) throws InvalidJobException {
    Map<String, String> texts = new LinkedHashMap<>();
    for (Map.Entry<String, Field> entry : mapping.entries().entrySet()) {
      texts.put(entry.getKey(), entry.getValue().isSet() ? entry.getValue().text() : "");
    }
    return texts;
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

  private void checkLocalPaths(Field spec) throws InvalidJobException {
    for (String input : inputs) {
      checkFlag("--input", input);
    }
    if (inputs.isEmpty()) {
      for (Field path : spec.get("input").get("paths").items()) {
        LocalRules.checkLocation(path);
      }
    }
    if (output == null) {
      LocalRules.checkLocation(spec.get("output").get("path"));
    } else {
      checkFlag("--output", output);
    }
  }

  private static void checkFlag(String flag, String location) throws InvalidJobException {
    Optional<String> problem = LocalRules.locationProblem(location);
    if (problem.isPresent()) {
      throw new InvalidJobException(flag, "the value " + problem.get());
    }
  }
}
