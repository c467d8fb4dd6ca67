package io.kubemapreduce.runtime.coordinator.core;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.kubemapreduce.runtime.input.Split;
import io.kubemapreduce.runtime.protocol.TaskFailure;
import io.kubemapreduce.runtime.protocol.TaskResult;
import io.kubemapreduce.runtime.storage.Upload;
import io.kubemapreduce.runtime.task.AttemptId;
import java.util.List;
import java.util.Map;

/**
 * A fact in a job's journal, and later in its history. Users store these, so names and fields may
 * only be added to.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Entry.Started.class, name = "started"),
  @JsonSubTypes.Type(value = Entry.Planned.class, name = "planned"),
  @JsonSubTypes.Type(value = Entry.ProgramPinned.class, name = "programPinned"),
  @JsonSubTypes.Type(value = Entry.UploadOpened.class, name = "uploadOpened"),
  @JsonSubTypes.Type(value = Entry.AttemptSucceeded.class, name = "attemptSucceeded"),
  @JsonSubTypes.Type(value = Entry.AttemptFailed.class, name = "attemptFailed"),
  @JsonSubTypes.Type(value = Entry.OutputLost.class, name = "outputLost"),
  @JsonSubTypes.Type(value = Entry.Committing.class, name = "committing"),
  @JsonSubTypes.Type(value = Entry.Claimed.class, name = "claimed"),
  @JsonSubTypes.Type(value = Entry.JobFailed.class, name = "jobFailed")
})
public sealed interface Entry {
  /**
   * A coordinator took over.
   *
   * @param instance random, so that no two coordinators ever write the same bytes
   */
  record Started(String instance, long atMillis) implements Entry {}

  /** The input was listed and cut. */
  record Planned(List<Split> splits) implements Entry {}

  /**
   * These are the only versions of the job's files and jars that may run.
   *
   * @param versions by where each file comes from
   */
  record ProgramPinned(Map<String, String> versions) implements Entry {}

  /** An attempt began an upload, which the job's end must complete or abort. */
  record UploadOpened(Upload upload) implements Entry {}

  /** An attempt's result was chosen for its task. */
  record AttemptSucceeded(TaskResult result, Stay stay) implements Entry {}

  /** An attempt ended with no result. */
  record AttemptFailed(TaskFailure failure, Stay stay) implements Entry {}

  /** A finished map's output can no longer be had, so the map runs again. */
  record OutputLost(AttemptId attempt, String reason) implements Entry {}

  /** All work is done. The results so far are the winners, and no more are taken. */
  record Committing() implements Entry {}

  /**
   * The job holds the output folder and found it empty. From here the commit rolls forward, unless
   * something else has made that impossible.
   */
  record Claimed() implements Entry {}

  /** The job has failed, and is to be cleaned up. */
  record JobFailed(String message) implements Entry {}

  /** Where and when an attempt ran. */
  record Stay(String node, long startMillis, long endMillis) {}
}
