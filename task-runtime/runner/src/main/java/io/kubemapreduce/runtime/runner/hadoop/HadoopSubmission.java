package io.kubemapreduce.runtime.runner.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.OutputSpec;
import io.kubemapreduce.crds.job.ReduceSpec;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.json.Json;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One job that a driver has submitted. Its bundle, a directory, holds all else that its tasks need.
 *
 * @param output the folder that the engine commits to, or null if the program sees to its own
 *     output
 */
public record HadoopSubmission(
    String name,
    int partitions,
    int maxAttempts,
    boolean backupAttempts,
    @Nullable String output,
    List<Split> splits) {
  /** A stage whose place among the others has been settled. */
  public record Numbered(int epoch, JobManifest manifest) {}

  /** Returns the stage as a job. One with no output keeps its journal in the spare folder. */
  public Numbered within(JobManifest job, int epoch, Path spareFolder) {
    Map<String, @Nullable Object> fields = new HashMap<>();
    ReduceSpec reduce = job.spec().reduceOrDefault();
    fields.put("reduce", new ReduceSpec(partitions, null, reduce.parallelism(), null, null));
    fields.put(
        "output",
        new OutputSpec(
            requireNonNullElse(output, spareFolder.resolve("stage-" + epoch).toString()),
            null,
            null));
    fields.put("maxAttempts", requireNonNullElse(job.spec().maxAttempts(), maxAttempts));
    fields.put(
        "backupAttempts", backupAttempts && !Boolean.FALSE.equals(job.spec().backupAttempts()));
    JobSpec spec = job.spec();
    for (Map.Entry<String, @Nullable Object> field : fields.entrySet()) {
      spec = Json.with(spec, field.getKey(), field.getValue());
    }
    JobId id =
        new JobId(job.id().namespace(), job.id().name(), job.id().uid() + "-" + epoch + "-stage");
    return new Numbered(epoch, new JobManifest(id, spec, job.defaultSplitSize(), List.of()));
  }
}
