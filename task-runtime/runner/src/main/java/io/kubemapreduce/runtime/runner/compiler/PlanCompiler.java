package io.kubemapreduce.runtime.runner.compiler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.crds.job.ByteSize;
import io.kubemapreduce.crds.job.FileSpec;
import io.kubemapreduce.crds.job.HadoopSpec;
import io.kubemapreduce.crds.job.InputSpec;
import io.kubemapreduce.crds.job.JavaSpec;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.OutputSpec;
import io.kubemapreduce.crds.job.PathSplitSize;
import io.kubemapreduce.crds.job.ReduceSpec;
import io.kubemapreduce.crds.job.StorageSpec;
import io.kubemapreduce.crds.job.StreamingSpec;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.plan.Code;
import io.kubemapreduce.runtime.model.plan.DriverPlan;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import io.kubemapreduce.runtime.model.plan.JobFile;
import io.kubemapreduce.runtime.model.plan.JobPlan;
import io.kubemapreduce.runtime.model.plan.OutputOptions;
import io.kubemapreduce.runtime.model.plan.ProgramPlan;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.plan.TaskPolicy;
import io.kubemapreduce.runtime.model.plan.TaskSettings;
import io.kubemapreduce.runtime.storage.S3Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Compiles a job's spec. Each method throws {@link FatalException} for what the schema cannot
 * refuse.
 */
public final class PlanCompiler {
  /** The name of a job's one program. */
  private static final String PROGRAM = "main";

  private static final Pattern BUCKET = Pattern.compile("s3a?://([A-Za-z0-9._-]+)");

  private final JobManifest job;
  private final JobSpec spec;
  private final Path baseDirectory;

  /** Relative paths resolve against the base directory. */
  public PlanCompiler(JobManifest job, Path baseDirectory) {
    this.job = job;
    spec = job.spec();
    this.baseDirectory = baseDirectory;
  }

  public static S3Settings.Service serviceOf(StorageSpec storage) {
    return new S3Settings.Service(storage.endpoint(), storage.region());
  }

  /** Returns the plan of a job that has no driver. */
  public JobPlan plan() {
    List<Source.InputPath> paths = inputPaths(spec.requiredInput());
    ReduceSpec reduce = spec.reduceOrDefault();
    Sink.Output output =
        new Sink.Output(
            locate(spec.requiredOutput().path()),
            job.id(),
            paths.stream().map(Source.InputPath::location).toList(),
            false);
    List<Stage> stages =
        Stage.mapReduce(
            1,
            new Source.Paths(paths),
            PROGRAM,
            new Sink.Shuffle(reduce.partitionsOrDefault(), reduce.cutsRanges()),
            output,
            new TaskPolicy(
                spec.maxAttemptsOrDefault(), backsUp(), spec.taskTimeoutSecondsOrDefault()));
    return new JobPlan(stages, Map.of(PROGRAM, new ProgramPlan(code(), files(), settings())));
  }

  /** Returns what a driver's stages take from the spec. */
  public DriverPlan driverPlan() {
    return new DriverPlan(
        job.id(), spec.maxAttempts(), backsUp(), spec.taskTimeoutSecondsOrDefault());
  }

  /**
   * Drivers keep temporary files at relative paths, which all pods must see. They go in the last
   * bucket that the job names.
   */
  public Optional<String> driverHome() {
    HadoopSpec hadoop = spec.hadoop();
    String named =
        hadoop == null
            ? spec.requiredOutput().path()
            : hadoop.jar() + " " + String.join(" ", hadoop.argsOrDefault());
    return Streams.findLast(BUCKET.matcher(named).results())
        .map(last -> "s3a://" + last.group(1) + "/user/" + job.id().namespace());
  }

  public List<JobFile> files() {
    return spec.filesOrDefault().stream().map(this::file).toList();
  }

  public Location locate(String path) {
    return Location.parse(path, baseDirectory);
  }

  private boolean backsUp() {
    return !Boolean.FALSE.equals(spec.backupAttempts());
  }

  private List<Source.InputPath> inputPaths(InputSpec input) {
    Map<String, ByteSize> sizes = new HashMap<>();
    for (PathSplitSize entry : input.splitSizesOrDefault()) {
      if (!input.paths().contains(entry.path()) || sizes.put(entry.path(), entry.size()) != null) {
        throw new FatalException(
            "spec.input.splitSizes names "
                + entry.path()
                + " twice, or spec.input.paths lacks it.");
      }
    }
    ByteSize usual = requireNonNullElse(input.splitSize(), job.defaultSplitSize());
    return input.paths().stream()
        .map(path -> new Source.InputPath(locate(path), sizes.getOrDefault(path, usual).bytes()))
        .toList();
  }

  private Code code() {
    JavaSpec java = spec.java();
    if (java != null) {
      return new Code.Java(
          java.className(), java.jarsOrDefault().stream().map(this::locate).toList());
    }
    StreamingSpec script = requireNonNull(spec.streaming());
    List<Code.SortKey> sort =
        script.sortOrDefault().stream()
            .map(
                by ->
                    new Code.SortKey(
                        by.field(),
                        Boolean.TRUE.equals(by.numeric()),
                        Boolean.TRUE.equals(by.reverse())))
            .toList();
    return new Code.Script(
        requireNonNull(script.mapper()),
        script.combiner(),
        script.reducer(),
        script.aggregate(),
        script.keyFieldsOrDefault(),
        script.partitionFieldsOrDefault(),
        sort,
        script.perFileOrDefault(),
        Boolean.TRUE.equals(script.namedOutputs()));
  }

  private JobFile file(FileSpec file) {
    if (file.configMap() != null) {
      return new JobFile.ConfigMap(file.configMap());
    }
    String name = requireNonNull(file.name());
    return file.from() != null
        ? new JobFile.Copied(name, locate(file.from()))
        : new JobFile.Inline(name, requireNonNull(file.content()));
  }

  private TaskSettings settings() {
    InputSpec input = spec.requiredInput();
    OutputSpec output = spec.requiredOutput();
    return new TaskSettings(
        new InputOptions(
            input.format(),
            input.separator(),
            input.header(),
            input.delimiter(),
            input.encoding(),
            input.maxRecordSize() == null ? null : input.maxRecordSize().bytes(),
            /* alignsColumns= */ spec.streaming() != null,
            spec.cachesInput(),
            /* sampleBytes= */ Long.MAX_VALUE),
        new OutputOptions(output.formatOrDefault(), output.compressionOrDefault()),
        spec.parametersOrDefault(),
        /* combinerPasses= */ 1);
  }
}
