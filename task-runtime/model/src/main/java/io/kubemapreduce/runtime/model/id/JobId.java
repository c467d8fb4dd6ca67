package io.kubemapreduce.runtime.model.id;

/** Names a job. The UID tells it from an earlier job of the same name. */
public record JobId(String namespace, String name, String uid) {}
