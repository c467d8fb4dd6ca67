package io.kubemapreduce.crds.job;

import org.jspecify.annotations.Nullable;

/** The CPU and memory for each kind of a job's pods. */
public record RoleResources(
    @Nullable Requirements coordinator, @Nullable Requirements map, @Nullable Requirements reduce) {
  public static final RoleResources NONE = new RoleResources(null, null, null);
}
