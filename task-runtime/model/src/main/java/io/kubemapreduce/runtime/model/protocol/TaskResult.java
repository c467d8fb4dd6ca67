package io.kubemapreduce.runtime.model.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.counter.HeavyKeys;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.json.Required;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a finished attempt made.
 *
 * @param locality for a map, how far from its input it ran
 * @param digest of a map's output, or of a reducer's input
 * @param shuffleBytes the size of a map's output
 * @param heavyKeys a reducer's keys with the most records
 * @param files the uploads that the commit completes if this attempt is kept
 */
public record TaskResult(
    AttemptId attempt,
    Map<String, Long> counters,
    @Nullable Distance locality,
    long digest,
    long shuffleBytes,
    List<HeavyKeys.Key> heavyKeys,
    List<FinishedUpload> files) {
  public TaskResult {
    Required.field("attempt", attempt);
    Required.field("counters", counters);
    Required.field("heavyKeys", heavyKeys);
    Required.field("files", files);
    checkArgument(shuffleBytes >= 0, "bad shuffleBytes: %s", shuffleBytes);
  }

  public long count(EngineCounter counter) {
    return counters.getOrDefault(counter.name(), 0L);
  }
}
