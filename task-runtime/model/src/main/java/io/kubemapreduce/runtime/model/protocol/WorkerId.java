package io.kubemapreduce.runtime.model.protocol;

/** A worker, by the name that the coordinator gave it, and where it runs. */
public record WorkerId(String name, String node) {}
