package io.kubemapreduce.crds.job;

import org.jspecify.annotations.Nullable;

/** The S3 service behind every {@code s3://} path of a job. */
public record StorageSpec(
    @Nullable String endpoint, @Nullable String region, @Nullable String credentialsSecret) {}
