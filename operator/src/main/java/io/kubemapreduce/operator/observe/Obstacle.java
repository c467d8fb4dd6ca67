package io.kubemapreduce.operator.observe;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why a pod does not start.
 *
 * @param message one sentence for the job's owner
 * @param brokenSince set if only a person can clear the obstacle, as opposed to a lack of room
 */
public record Obstacle(String message, @Nullable Instant brokenSince) {}
