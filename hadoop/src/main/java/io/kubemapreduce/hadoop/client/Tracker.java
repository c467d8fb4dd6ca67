package io.kubemapreduce.hadoop.client;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.hadoop.fs.EarlierOutputs;
import io.kubemapreduce.hadoop.fs.InputResults;
import io.kubemapreduce.hadoop.fs.WrittenFiles;
import io.kubemapreduce.hadoop.task.Bundle;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.runner.hadoop.SubmissionRunner;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/** Takes a driver's jobs, and runs them one after another. */
public final class Tracker extends NoCluster {
  private final SubmissionRunner runner;
  private final Scratch scratch;
  private final @Nullable Path driverJar;
  private final List<Location> earlierOutputs;
  private final String name = Long.toString(System.currentTimeMillis());
  private final AtomicInteger numbers = new AtomicInteger();
  private final Map<JobID, SubmittedJob> jobs = new ConcurrentHashMap<>();
  private volatile org.apache.hadoop.fs.Path stagingRoot;

  /** Takes the driver's jar, which tasks get even if the job forgot to name it. */
  public Tracker(SubmissionRunner runner, Scratch scratch, @Nullable Path driverJar)
      throws IOException {
    this.runner = runner;
    this.scratch = scratch;
    this.driverJar = driverJar;
    stagingRoot = Bundle.local(scratch.directory());
    earlierOutputs = runner.earlierOutputs();
    EarlierOutputs.hide(earlierOutputs);
  }

  /**
   * Hadoop's client names what it has staged with no scheme, so that must be on the default file
   * system.
   */
  void stageOn(FileSystem defaultFiles) {
    stagingRoot =
        defaultFiles instanceof LocalFileSystem
            ? Bundle.local(scratch.directory())
            : new org.apache.hadoop.fs.Path(
                defaultFiles.getWorkingDirectory(), WrittenFiles.STAGING_FOLDER);
  }

  /** Waits for the jobs that the driver did not wait for. */
  public void awaitAll() throws InterruptedException {
    for (SubmittedJob job : jobs.values()) {
      job.awaitEnd();
    }
  }

  @Override
  public JobID getNewJobID() {
    InputResults.watch(); // Hadoop's client lists the input next.
    return new org.apache.hadoop.mapred.JobID(name, numbers.incrementAndGet());
  }

  @Override
  public JobStatus submitJob(JobID id, String stagingFolder, Credentials credentials)
      throws IOException {
    org.apache.hadoop.fs.Path staged = new org.apache.hadoop.fs.Path(stagingFolder);
    FileSystem files = staged.getFileSystem(new Configuration());
    Bundle bundle = new Bundle(Files.createDirectory(scratch.newPath("job")).resolve("bundle"));
    FileUtil.copy(files, staged, bundle.directory().toFile(), false, files.getConf());
    Set<Location> finished =
        Stream.concat(
                earlierOutputs.stream(),
                jobs.values().stream().flatMap(done -> done.finishedOutput().stream()))
            .collect(Collectors.toSet());
    JobPaths paths =
        new JobPaths(bundle.readSettings(Thread.currentThread().getContextClassLoader()), finished);
    paths.requireWholeInputs();
    paths.requireOutputApart();
    HadoopSubmission made =
        new HadoopSubmission(id, bundle, driverJar, runner.mayRestart(), finished);
    paths.checkEarlierOutput(made.isReusable);
    SubmittedJob job =
        new SubmittedJob(id, made, runner, () -> files.delete(staged.getParent(), true));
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
    return stagingRoot.toString();
  }

  /** A new one each time, since Hadoop refuses one that exists unless it knows its owner's name. */
  @Override
  public String getStagingAreaDir() {
    return stagingRoot + "/staging-" + UUID.randomUUID();
  }

  private SubmittedJob find(JobID id) {
    return requireNonNull(jobs.get(id), () -> "there is no job " + id);
  }
}
