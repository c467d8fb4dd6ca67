package io.kubemapreduce.runtime.model.id;

import java.util.Locale;

/** What a job's pod does. */
public enum Role {
  COORDINATOR,
  MAP,
  REDUCE,
  /** Runs a Hadoop program's main method. */
  DRIVER;

  /** Returns the role as labels and names spell it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
