package io.kubemapreduce.operator.pod;

import io.kubemapreduce.crds.pod.PodContract;

/** The labels on what a job owns. */
public final class Labels {
  static final String PREFIX = "kubemapreduce.io/";

  public static final String JOB = PodContract.JOB_LABEL;
  public static final String ROLE = PodContract.ROLE_LABEL;

  /** Which of the job's coordinators a pod is, or works for. The first is 1. */
  public static final String GENERATION = PREFIX + "generation";

  /** On a worker: the name that its coordinator knows it by. */
  public static final String WORKER = PREFIX + "worker";

  /** An annotation on an early worker: its coordinator's address, or nothing as yet. */
  public static final String INTRODUCTION = PREFIX + "coordinator";

  private Labels() {}
}
