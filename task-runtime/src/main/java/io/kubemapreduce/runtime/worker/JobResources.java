package io.kubemapreduce.runtime.worker;

import io.kubemapreduce.crds.job.JavaSpec;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.pod.JobManifest;
import io.kubemapreduce.runtime.output.OutputFolder;
import io.kubemapreduce.runtime.output.OutputFormat;
import io.kubemapreduce.runtime.program.JobFiles;
import io.kubemapreduce.runtime.program.ProgramSource;
import io.kubemapreduce.runtime.program.java.JavaProgram;
import io.kubemapreduce.runtime.program.java.JobClassLoader;
import io.kubemapreduce.runtime.program.script.ScriptProgram;
import io.kubemapreduce.runtime.stage.Stage;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.task.AttemptId;
import io.kubemapreduce.runtime.task.Scratch;
import io.kubemapreduce.runtime.task.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the workers in one process share. The program is fetched and loaded once, on first use. */
public final class JobResources {
  private final JobManifest manifest;
  private final Stores stores;
  private final Path baseDirectory;
  private final List<Path> builtInJars;
  private final Scratch scratch;
  private final JobFiles jobFiles;
  private final Trial trial;
  private final AtomicReference<ReduceInput.@Nullable Ranges> knownRanges = new AtomicReference<>();
  private @Nullable ProgramSource program;
  private @Nullable Path files;
  private @Nullable JobClassLoader classes;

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
      Scratch scratch,
      Trial trial) {
    this.trial = trial;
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

  Trial trial() {
    return trial;
  }

  AtomicReference<ReduceInput.@Nullable Ranges> knownRanges() {
    return knownRanges;
  }

  OutputFormat outputFormat() throws IOException {
    return new OutputFormat(spec().requiredOutput(), classes());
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

  /** Returns the resources of a stage, whose bundle has its program and its files. */
  public static JobResources ofStage(
      Stage.Numbered stage, ProgramSource program, Stores stores, Scratch scratch)
      throws IOException {
    JobResources resources =
        new JobResources(stage.manifest(), stores, Path.of("/"), List.of(), scratch, Trial.NONE);
    resources.program = program;
    resources.files = Files.createDirectory(scratch.newPath("files"));
    return resources;
  }

  synchronized ProgramSource program() throws IOException {
    if (program == null) {
      JavaSpec java = spec().java();
      program =
          java != null
              ? new JavaProgram(java.className(), classes())
              : new ScriptProgram(spec(), files());
    }
    return program;
  }

  /** Returns the user's classes. A script job may have some too, for its formats. */
  synchronized JobClassLoader classes() throws IOException {
    if (classes == null) {
      List<Path> jars = new ArrayList<>();
      for (String jar : spec().java() == null ? List.<String>of() : spec().java().jarsOrDefault()) {
        jars.add(jobFiles.fetchJar(jar));
      }
      try (Stream<Path> all = Files.list(files())) {
        all.filter(file -> file.toString().endsWith(".jar")).sorted().forEach(jars::add);
      }
      jars.addAll(builtInJars);
      classes = new JobClassLoader(jars);
    }
    return classes;
  }
}
