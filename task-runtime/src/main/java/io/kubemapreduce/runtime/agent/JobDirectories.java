package io.kubemapreduce.runtime.agent;

import io.kubemapreduce.crds.pod.JobId;
import io.kubemapreduce.runtime.task.Scratch;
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

  public JobDirectories(Path dataDirectory) throws IOException {
    top = Files.createDirectories(dataDirectory.resolve("jobs"));
  }

  /** Returns the directory of a job whose id the operator has signed, and which is thus safe. */
  Path of(JobId job) {
    return top.resolve(Path.of(job.namespace(), job.name(), job.uid()));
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
