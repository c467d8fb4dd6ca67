package io.kubemapreduce.operator.observe;

import java.time.Instant;

/**
 * Why a job must end before its time.
 *
 * @param reason its last message, unless it turns out to have begun its commit
 */
public record Abort(Instant since, String reason) {}
