package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import org.jspecify.annotations.Nullable;

/** What an installation gives to jobs that do not set their own. */
@JsonIgnoreProperties(ignoreUnknown = true) // A later operator may write more.
public record JobDefaults(StorageSpec storage, RoleResources resources) {
  public static final JobDefaults NONE = new JobDefaults(null, null);

  public JobDefaults(@Nullable StorageSpec storage, @Nullable RoleResources resources) {

    this.storage = requireNonNullElse(storage, StorageSpec.NONE);
    this.resources = requireNonNullElse(resources, RoleResources.NONE);
  }
}
