package io.kubemapreduce.runtime.model.plan;

/**
 * How a stage's tasks are retried.
 *
 * @param maxAttempts how many failures of one task's program fail the job
 * @param backsUp whether a straggler gets a second attempt
 * @param timeoutSeconds how long an attempt may make no progress
 */
public record TaskPolicy(int maxAttempts, boolean backsUp, int timeoutSeconds) {}
