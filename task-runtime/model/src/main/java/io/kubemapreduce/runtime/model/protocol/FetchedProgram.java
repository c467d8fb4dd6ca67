package io.kubemapreduce.runtime.model.protocol;

import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.json.Required;
import java.util.Map;

/**
 * The job's files and jars as an attempt's worker has them.
 *
 * @param versions by where each file comes from
 */
public record FetchedProgram(AttemptId attempt, Map<String, String> versions) {
  public FetchedProgram {
    Required.field("attempt", attempt);
    Required.field("versions", versions);
  }
}
