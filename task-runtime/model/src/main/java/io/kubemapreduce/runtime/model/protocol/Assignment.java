package io.kubemapreduce.runtime.model.protocol;

import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.AttemptId;
import org.jspecify.annotations.Nullable;

/**
 * An attempt to run.
 *
 * @param split the input of a map task
 * @param maps how many map tasks the job has
 */
public record Assignment(AttemptId attempt, @Nullable Split split, int maps) {}
