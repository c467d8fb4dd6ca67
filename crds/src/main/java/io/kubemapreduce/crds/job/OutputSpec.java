package io.kubemapreduce.crds.job;

/** Where a job writes. */
public record OutputSpec(String path) {}
