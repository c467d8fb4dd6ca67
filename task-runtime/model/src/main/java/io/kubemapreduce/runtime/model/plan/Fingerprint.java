package io.kubemapreduce.runtime.model.plan;

import org.jspecify.annotations.Nullable;

/**
 * Digests of what decides a job's result, apart from the versions of its files, jars and images.
 *
 * @param program of its steps, commands, parameters and settings
 * @param input of the splits, with their files' versions
 * @param engine null unless the job is incremental
 */
public record Fingerprint(String program, String input, @Nullable String engine) {}
