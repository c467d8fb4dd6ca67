package io.kubemapreduce.runtime.model.protocol;

/**
 * A step's whole result, which a task gets as a file.
 *
 * @param digest tells a worker whether the copy that it has will do
 */
public record ResultFile(String name, ShuffleInput parts, long digest) {}
