package io.kubemapreduce.crds.yaml;

import io.kubemapreduce.runtime.model.failure.FatalException;

/** A mistake in a job's file. The message is one sentence for the user, led by the place. */
public final class InvalidJobException extends Exception {
  private static final long serialVersionUID = 1;

  InvalidJobException(String place, String problem) {
    super(place + ": " + problem + (problem.endsWith("?") ? "" : "."));
  }

  InvalidJobException(String place, FatalException cause) {
    super(place + ": " + cause.getMessage(), cause);
  }
}
