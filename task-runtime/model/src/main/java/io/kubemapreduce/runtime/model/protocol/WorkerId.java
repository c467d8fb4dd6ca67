package io.kubemapreduce.runtime.model.protocol;

import io.kubemapreduce.runtime.model.json.Required;

/** A worker, by the name that the coordinator gave it, and where it runs. */
public record WorkerId(String name, String node) {
  public WorkerId {
    Required.field("name", name);
    Required.field("node", node);
  }
}
