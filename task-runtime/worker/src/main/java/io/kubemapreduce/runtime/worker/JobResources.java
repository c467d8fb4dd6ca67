package io.kubemapreduce.runtime.worker;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.crds.job.JavaSpec;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.engine.program.JobFiles;
import io.kubemapreduce.runtime.engine.program.ProgramSource;
import io.kubemapreduce.runtime.engine.program.java.JavaProgram;
import io.kubemapreduce.runtime.engine.program.java.JobClassLoader;
import io.kubemapreduce.runtime.engine.program.script.ScriptProgram;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.plan.Trial;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the workers in one process share. The program is fetched once, on first use. */
public final class JobResources {
  private final JobManifest manifest;
  private final Stores stores;
  private final Path baseDirectory;
  private final List<Path> builtInJars;
  private final Scratch scratch;
  private final JobFiles jobFiles;
  private final Trial trial;
  private final AtomicReference<ReduceInput.@Nullable Ranges> knownRanges = new AtomicReference<>();

  /** A role's attempts keep to their own classes, so that each is compiled as seldom as can be. */
  private final ListMultimap<Role, LoadedProgram> idle = ArrayListMultimap.create();

  private @Nullable ProgramSource sharedProgram;
  private @Nullable Path files;
  private @Nullable List<Path> jars;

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
      JobManifest stage, ProgramSource program, Stores stores, Scratch scratch) throws IOException {
    JobResources resources =
        new JobResources(stage, stores, Path.of("/"), List.of(), scratch, Trial.NONE);
    resources.sharedProgram = program;
    resources.files = Files.createDirectory(scratch.newPath("files"));
    return resources;
  }

  /** Fetches the files and jars, unless that has been done, and returns their versions. */
  synchronized Map<String, String> fetch() throws IOException {
    jars();
    return jobFiles.versions();
  }

  /**
   * Returns classes that no running attempt has, and in whose static fields none has left anything.
   */
  synchronized LoadedProgram borrow(Role role) throws IOException {
    if (idle.containsKey(role)) {
      return idle.get(role).remove(0);
    }
    JobClassLoader classes = new JobClassLoader(jars());
    JavaSpec java = spec().java();
    if (java != null) {
      return new LoadedProgram(new JavaProgram(java.className(), classes), classes);
    }
    if (sharedProgram == null) {
      sharedProgram = new ScriptProgram(spec());
    }
    return new LoadedProgram(sharedProgram, classes);
  }

  /** Takes back the program of an attempt that succeeded. Another may have left it in any state. */
  synchronized void giveBack(Role role, LoadedProgram program) throws IOException {
    if (program.classes().isReusable()) {
      idle.put(role, program);
    } else {
      program.classes().close();
    }
  }

  private List<Path> jars() throws IOException {
    if (jars == null) {
      List<Path> all = new ArrayList<>();
      for (String jar : spec().java() == null ? List.<String>of() : spec().java().jarsOrDefault()) {
        all.add(jobFiles.fetchJar(jar));
      }
      try (Stream<Path> given = Files.list(files())) {
        given.filter(file -> file.toString().endsWith(".jar")).sorted().forEach(all::add);
      }
      all.addAll(builtInJars);
      jars = all;
    }
    return jars;
  }
}
