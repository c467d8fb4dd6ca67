package io.kubemapreduce.runtime.program;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.sort.SortSpace;
import io.kubemapreduce.runtime.task.AttemptId;
import io.kubemapreduce.runtime.task.Counters;
import java.nio.file.Path;

/**
 * What a program has for one attempt.
 *
 * @param files the directory that holds {@code spec.files}, shared with other attempts
 */
public record AttemptContext(AttemptId attempt, JobSpec spec, Path files, SortSpace space) {
  public Counters counters() {
    return space.counters();
  }

  public int partitions() {
    return spec.reduceOrDefault().partitionsOrDefault();
  }
}
