package io.kubemapreduce.runtime.model.protocol;

import io.kubemapreduce.runtime.model.id.AttemptId;
import java.util.Map;

/**
 * The job's files and jars as an attempt's worker has them.
 *
 * @param versions by where each file comes from
 */
public record FetchedProgram(AttemptId attempt, Map<String, String> versions) {}
