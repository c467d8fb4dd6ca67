package io.kubemapreduce.runtime.model.protocol;

import io.kubemapreduce.runtime.model.plan.Facet;
import java.util.List;

/**
 * What a map of an incremental job has done with its kept output.
 *
 * @param name of its file, among the kept ones
 * @param changes what differed from the likest output that an earlier run has kept of the split
 */
public record KeptOutput(String name, KeptOutput.Use use, List<Facet> changes) {
  /** Whether an earlier run's output has served, or else why not. */
  public enum Use {
    REUSED,
    /** None was there: the split is new, or its file has been deleted. */
    NOT_KEPT,
    CHANGED,
    DAMAGED
  }
}
