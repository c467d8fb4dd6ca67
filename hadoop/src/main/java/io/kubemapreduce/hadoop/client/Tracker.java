package io.kubemapreduce.hadoop.client;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.hadoop.task.Bundle;
import io.kubemapreduce.runtime.stage.StageRunner;
import io.kubemapreduce.runtime.task.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/** Takes a driver's jobs, and runs them one after another. */
public final class Tracker extends NoCluster {
  private final StageRunner runner;
  private final Scratch scratch;
  private final @Nullable Path driverJar;
  private final String name = Long.toString(System.currentTimeMillis());
  private final AtomicInteger numbers = new AtomicInteger();
  private final Map<JobID, SubmittedJob> jobs = new ConcurrentHashMap<>();

  /** Takes the driver's jar, which tasks get even if the job forgot to name it. */
  public Tracker(StageRunner runner, Scratch scratch, @Nullable Path driverJar) {
    this.runner = runner;
    this.scratch = scratch;
    this.driverJar = driverJar;
  }

  /** Waits for the jobs that the driver did not wait for. */
  public void awaitAll() throws InterruptedException {
    for (SubmittedJob job : jobs.values()) {
      job.awaitEnd();
    }
  }

  @Override
  public JobID getNewJobID() {
    return new org.apache.hadoop.mapred.JobID(name, numbers.incrementAndGet());
  }

  @Override
  public JobStatus submitJob(JobID id, String stagingFolder, Credentials credentials)
      throws IOException {
    Bundle bundle =
        new Bundle(Path.of(new org.apache.hadoop.fs.Path(stagingFolder).toUri().getPath()));
    SubmittedJob job = new SubmittedJob(id, new StageMaker(id, bundle, driverJar), runner);
    jobs.put(id, job);
    job.start();
    return job.status();
  }

  @Override
  public void killJob(JobID id) {
    find(id).kill();
  }

  @Override
  public @Nullable JobStatus getJobStatus(JobID id) {
    return Optional.ofNullable(jobs.get(id)).map(SubmittedJob::status).orElse(null);
  }

  @Override
  public org.apache.hadoop.mapreduce.Counters getJobCounters(JobID id) {
    return find(id).counters();
  }

  @Override
  public JobStatus[] getAllJobs() {
    return jobs.values().stream().map(SubmittedJob::status).toArray(JobStatus[]::new);
  }

  @Override
  public String getFilesystemName() throws IOException {
    return FileSystem.get(new Configuration()).getUri().toString();
  }

  @Override
  public String getSystemDir() {
    return Bundle.local(scratch.directory()).toString();
  }

  /** A new one each time, since Hadoop refuses one that exists unless it knows its owner's name. */
  @Override
  public String getStagingAreaDir() {
    return Bundle.local(scratch.newPath("staging")).toString();
  }

  private SubmittedJob find(JobID id) {
    return requireNonNull(jobs.get(id), () -> "there is no job " + id);
  }
}
