package io.kubemapreduce.runtime.agent;

import static com.google.common.io.Files.fileTraverser;

import com.google.common.collect.Streams;
import com.google.common.util.concurrent.AtomicLongMap;
import io.kubemapreduce.crds.job.ByteSize;
import io.kubemapreduce.runtime.engine.shuffle.MapOutputDirectory;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import io.kubemapreduce.runtime.transport.HttpFailure;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The agent's directory for each job: {@code jobs/NAMESPACE/NAME/UID}. */
public final class JobDirectories {
  private static final int DEPTH = 3;

  private final Path top;
  private final AtomicLongMap<JobId> arrivingBytes = AtomicLongMap.create();

  public JobDirectories(Path dataDirectory) throws IOException {
    top = Files.createDirectories(dataDirectory.resolve("jobs"));
  }

  /** Returns the directory of a job whose id the operator has signed, and which is thus safe. */
  Path of(JobId job) {
    return top.resolve(Path.of(job.namespace(), job.name(), job.uid()));
  }

  /** Sets room aside for a file that is about to arrive, until the result is closed. */
  synchronized Closeable reserve(JobId job, long bytes, ByteSize quota) throws IOException {
    if (bytes > quota.bytes() - storedBytes(job) - arrivingBytes.get(job)) {
      throw new FatalException(
          "the job's map output would pass its quota of "
              + quota.quantity()
              + " for a node; spread it with more map pods, shrink it with a combiner, or have jobDiskQuota raised in the installation.");
    }
    if (bytes > freeBytes()) {
      throw new HttpFailure(HttpFailure.DISK_FULL, "its disk is full");
    }
    arrivingBytes.addAndGet(job, bytes);
    return () -> {
      arrivingBytes.addAndGet(job, -bytes);
      arrivingBytes.removeIfZero(job);
    };
  }

  long freeBytes() throws IOException {
    return Files.getFileStore(top).getUsableSpace();
  }

  /** Returns the size of all jobs' files. Unlike Files.walk, it bears with files that vanish. */
  long usedBytes() {
    return Streams.stream(fileTraverser().depthFirstPreOrder(top.toFile()))
        .filter(File::isFile)
        .mapToLong(File::length)
        .sum();
  }

  private long storedBytes(JobId job) throws IOException {
    if (!Files.isDirectory(of(job))) {
      return 0;
    }
    try (Stream<Path> files = Files.list(of(job))) {
      return files
          .filter(MapOutputDirectory::isWhole)
          .mapToLong(file -> file.toFile().length())
          .sum();
    }
  }

  /** Returns the jobs that have files here. */
  Set<JobId> list() throws IOException {
    try (Stream<Path> paths = Files.walk(top, DEPTH)) {
      return paths
          .map(top::relativize)
          .filter(path -> path.getNameCount() == DEPTH)
          .map(
              path ->
                  new JobId(
                      path.getName(0).toString(),
                      path.getName(1).toString(),
                      path.getName(2).toString()))
          .collect(Collectors.toSet());
    }
  }

  void delete(JobId job) throws IOException {
    Scratch.deleteTree(of(job));
    Scratch.deleteIfEmpty(top.resolve(job.namespace()).resolve(job.name()));
    Scratch.deleteIfEmpty(top.resolve(job.namespace()));
  }
}
