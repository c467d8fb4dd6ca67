package io.kubemapreduce.crds.job;

import org.jspecify.annotations.Nullable;

/** A file for each task's working directory, or a ConfigMap whose keys become such files. */
public record FileSpec(
    @Nullable String name,
    @Nullable String content,
    @Nullable String from,
    @Nullable String configMap) {}
