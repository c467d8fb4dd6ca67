package io.kubemapreduce.runtime.worker;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.crds.job.JavaSpec;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.pod.JobManifest;
import io.kubemapreduce.runtime.output.OutputFolder;
import io.kubemapreduce.runtime.program.JobFiles;
import io.kubemapreduce.runtime.program.Program;
import io.kubemapreduce.runtime.program.java.JavaProgram;
import io.kubemapreduce.runtime.program.script.ScriptProgram;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.task.AttemptId;
import io.kubemapreduce.runtime.task.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the workers in one process share. The program is fetched and loaded once, on first use. */
public final class JobResources {
  private final JobManifest manifest;
  private final Stores stores;
  private final Path baseDirectory;
  private final List<Path> builtInJars;
  private final Scratch scratch;
  private final JobFiles jobFiles;
  private @Nullable Program program;
  private @Nullable Path files;

  /**
   * Takes what differs between a pod and a local run.
   *
   * @param baseDirectory what relative paths resolve against
   * @param builtInJars searched after the job's own jars
   */
  public JobResources(
      JobManifest manifest,
      Stores stores,
      Path baseDirectory,
      List<Path> builtInJars,
      Scratch scratch) {
    this.manifest = manifest;
    this.stores = stores;
    this.baseDirectory = baseDirectory;
    this.builtInJars = builtInJars;
    this.scratch = scratch;
    jobFiles = new JobFiles(stores, baseDirectory, scratch);
  }

  JobSpec spec() {
    return manifest.spec();
  }

  Stores stores() {
    return stores;
  }

  OutputFolder output() {
    return OutputFolder.of(manifest, stores, baseDirectory);
  }

  Scratch newScratch(AttemptId attempt) throws IOException {
    return new Scratch(scratch.directory(), attempt.toString());
  }

  synchronized Path files() throws IOException {
    if (files == null) {
      files = jobFiles.gather(spec().filesOrDefault());
    }
    return files;
  }

  synchronized Program program() throws IOException {
    if (program == null) {
      JavaSpec java = spec().java();
      program = java != null ? load(java) : new ScriptProgram(requireNonNull(spec().streaming()));
    }
    return program;
  }

  private Program load(JavaSpec java) throws IOException {
    List<Path> jars = new ArrayList<>();
    for (String jar : java.jarsOrDefault()) {
      jars.add(jobFiles.fetchJar(jar));
    }
    jars.addAll(builtInJars);
    return new JavaProgram(java.className(), jars);
  }
}
