package io.kubemapreduce.runtime.model.plan;

import io.kubemapreduce.runtime.model.id.JobId;
import org.jspecify.annotations.Nullable;

/**
 * What a job's spec says of the stages that its driver will submit.
 *
 * @param maxAttempts takes the place of the program's own setting
 * @param backsUp false forbids backup attempts, whatever the program allows
 */
public record DriverPlan(
    JobId job, @Nullable Integer maxAttempts, boolean backsUp, int timeoutSeconds) {}
