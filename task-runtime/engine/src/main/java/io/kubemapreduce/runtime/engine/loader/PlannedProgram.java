package io.kubemapreduce.runtime.engine.loader;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.MoreFiles;
import io.kubemapreduce.runtime.engine.program.JobFiles;
import io.kubemapreduce.runtime.engine.program.LoadedProgram;
import io.kubemapreduce.runtime.engine.program.Program;
import io.kubemapreduce.runtime.engine.program.ProgramLoader;
import io.kubemapreduce.runtime.engine.program.ProgramSource;
import io.kubemapreduce.runtime.engine.program.Workspaces;
import io.kubemapreduce.runtime.engine.program.java.JavaProgram;
import io.kubemapreduce.runtime.engine.program.java.JobClassLoader;
import io.kubemapreduce.runtime.engine.program.script.ScriptProgram;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.plan.Code;
import io.kubemapreduce.runtime.model.plan.JobPlan;
import io.kubemapreduce.runtime.model.plan.ProgramPlan;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A plan's script or Java class, with its files and jars on this machine. */
public final class PlannedProgram implements ProgramSource {
  private final ProgramPlan plan;
  private final Map<String, Path> files = new TreeMap<>();
  private final Workspaces workspaces;
  private final List<Path> jars = new ArrayList<>();
  private final Map<String, String> versions;

  /**
   * A stage's attempts, of whichever round, keep to their own classes, so that each is compiled as
   * seldom as can be.
   */
  private final ListMultimap<StageId, LoadedProgram> idle = ArrayListMultimap.create();

  /** Fetches the files and jars. The built-in jars are searched after the program's own. */
  public PlannedProgram(ProgramPlan plan, Stores stores, List<Path> builtInJars, Scratch scratch)
      throws IOException {
    this.plan = plan;
    JobFiles fetcher = new JobFiles(stores, scratch);
    for (Location jar : plan.code().jars()) {
      jars.add(fetcher.fetchJar(jar));
    }
    MoreFiles.listFiles(fetcher.gather(plan.files()))
        .forEach(file -> files.put(file.getFileName().toString(), file));
    files.values().stream().filter(file -> file.toString().endsWith(".jar")).forEach(jars::add);
    workspaces = new Workspaces(scratch.directory());
    jars.addAll(builtInJars);
    versions = fetcher.versions();
  }

  /** Returns a loader of a plan's programs, which fetches each once. */
  public static ProgramLoader loaderOf(
      JobPlan plan, Stores stores, List<Path> builtInJars, Scratch scratch) {
    ProgramLoader fetching =
        name -> new PlannedProgram(plan.program(name), stores, builtInJars, scratch);
    return fetching.cached();
  }

  @Override
  public Map<String, String> versions() {
    return versions;
  }

  /**
   * Returns classes that no running attempt has, and in whose static fields none has left anything.
   */
  @Override
  public synchronized LoadedProgram open(
      AttemptId attempt, Scratch scratch, Consumer<Closeable> atEnd) throws IOException {
    if (idle.containsKey(attempt.stage().inRound(0))) {
      return idle.get(attempt.stage().inRound(0)).remove(0);
    }
    JobClassLoader classes = new JobClassLoader(jars);
    return new LoadedProgram(programOn(classes), plan.settings(), files, classes);
  }

  @Override
  public synchronized void giveBack(AttemptId attempt, LoadedProgram program) throws IOException {
    JobClassLoader classes = (JobClassLoader) program.classes();
    if (classes.isReusable()) {
      idle.put(attempt.stage().inRound(0), program);
    } else {
      classes.close();
    }
  }

  private Program programOn(JobClassLoader classes) {
    return plan.code() instanceof Code.Java java
        ? new JavaProgram(java, classes, workspaces)
        : new ScriptProgram((Code.Script) plan.code(), workspaces);
  }
}
