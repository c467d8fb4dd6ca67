package io.kubemapreduce.runtime.protocol;

import io.kubemapreduce.runtime.task.AttemptId;

/**
 * Says that an attempt is alive.
 *
 * @param progressMark changes whenever it gets further
 * @param needsMaps whether it is a reducer that has yet to fetch some map's output
 */
public record Heartbeat(AttemptId attempt, long progressMark, boolean needsMaps) {}
