package io.kubemapreduce.runtime.coordinator.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import java.util.List;
import java.util.Map;

/**
 * A fact in a job's journal, and later in its history. Users store these, so names and fields may
 * only be added to.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = JournalEntry.Started.class, name = "started"),
  @JsonSubTypes.Type(value = JournalEntry.Planned.class, name = "planned"),
  @JsonSubTypes.Type(value = JournalEntry.ProgramPinned.class, name = "programPinned"),
  @JsonSubTypes.Type(value = JournalEntry.UploadOpened.class, name = "uploadOpened"),
  @JsonSubTypes.Type(value = JournalEntry.AttemptSucceeded.class, name = "attemptSucceeded"),
  @JsonSubTypes.Type(value = JournalEntry.AttemptFailed.class, name = "attemptFailed"),
  @JsonSubTypes.Type(value = JournalEntry.OutputLost.class, name = "outputLost"),
  @JsonSubTypes.Type(value = JournalEntry.Committing.class, name = "committing"),
  @JsonSubTypes.Type(value = JournalEntry.Claimed.class, name = "claimed"),
  @JsonSubTypes.Type(value = JournalEntry.JobFailed.class, name = "jobFailed")
})
public sealed interface JournalEntry {
  /**
   * A coordinator took over.
   *
   * @param instance random, so that no two coordinators ever write the same bytes
   */
  record Started(String instance, long atMillis) implements JournalEntry {}

  /** The input was listed and cut. */
  record Planned(List<Split> splits) implements JournalEntry {}

  /**
   * These are the only versions of the job's files and jars that may run.
   *
   * @param versions by where each file comes from
   */
  record ProgramPinned(Map<String, String> versions) implements JournalEntry {}

  /** An attempt began an upload, which the job's end must complete or abort. */
  record UploadOpened(Upload upload) implements JournalEntry {}

  /** An attempt's result was chosen for its task. */
  record AttemptSucceeded(TaskResult result, @JsonProperty("stay") AttemptSpan span)
      implements JournalEntry {}

  /** An attempt ended with no result. */
  record AttemptFailed(TaskFailure failure, @JsonProperty("stay") AttemptSpan span)
      implements JournalEntry {}

  /** A finished map's output can no longer be had, so the map runs again. */
  record OutputLost(AttemptId attempt, String reason) implements JournalEntry {}

  /** All work is done. The results so far are the winners, and no more are taken. */
  record Committing() implements JournalEntry {}

  /**
   * The job holds the output folder and found it empty. From here the commit rolls forward, unless
   * something else has made that impossible.
   */
  record Claimed() implements JournalEntry {}

  /** The job has failed, and is to be cleaned up. */
  record JobFailed(String message) implements JournalEntry {}

  /** Where and when an attempt ran. */
  record AttemptSpan(String node, long startMillis, long endMillis) {}
}
