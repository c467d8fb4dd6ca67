package io.kubemapreduce.crds.job;

import org.jspecify.annotations.Nullable;

/** A program made of shell commands. */
public record StreamingSpec(String mapper, @Nullable String combiner, @Nullable String reducer) {}
