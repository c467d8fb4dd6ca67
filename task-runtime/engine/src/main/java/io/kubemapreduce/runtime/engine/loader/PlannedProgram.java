package io.kubemapreduce.runtime.engine.loader;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.kubemapreduce.runtime.engine.program.LoadedProgram;
import io.kubemapreduce.runtime.engine.program.Program;
import io.kubemapreduce.runtime.engine.program.ProgramSource;
import io.kubemapreduce.runtime.engine.program.ProgramVersions;
import io.kubemapreduce.runtime.engine.program.Workspaces;
import io.kubemapreduce.runtime.engine.program.java.JavaProgram;
import io.kubemapreduce.runtime.engine.program.java.JobClassLoader;
import io.kubemapreduce.runtime.engine.program.script.ScriptProgram;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.plan.Code;
import io.kubemapreduce.runtime.model.plan.ProgramPlan;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A plan's script or Java class, with its files and jars on this machine. */
final class PlannedProgram implements ProgramSource {
  private final ProgramPlan plan;
  private final List<Path> jars;
  private final Map<String, Path> files;
  private final Map<String, String> versions;
  private final Workspaces workspaces;

  /**
   * A stage's attempts, of whichever round, keep to their own classes, so that each is compiled as
   * seldom as can be.
   */
  private final ListMultimap<StageId, Idle> idle = ArrayListMultimap.create();

  /** Classes that no attempt has, and the round that had them last. */
  private record Idle(JobClassLoader classes, int round) {}

  PlannedProgram(
      ProgramPlan plan,
      List<Path> jars,
      Map<String, Path> files,
      Map<String, String> versions,
      Workspaces workspaces) {
    this.plan = plan;
    this.jars = jars;
    this.files = files;
    this.versions = versions;
    this.workspaces = workspaces;
  }

  @Override
  public Map<String, String> versions() {
    return versions;
  }

  @Override
  public String filesDigest() {
    return ProgramVersions.digestOf(plan, versions);
  }

  @Override
  public List<Location> rootsOf(int input) {
    return plan.settings().inputs().get(input).roots();
  }

  /**
   * Returns classes that no running attempt has, and in whose static fields none has left anything.
   */
  @Override
  public synchronized LoadedProgram open(
      AttemptId attempt, Scratch scratch, Consumer<Closeable> atEnd) throws IOException {
    JobClassLoader classes = classesFor(attempt.stage());
    Program program =
        plan.code() instanceof Code.Java java
            ? new JavaProgram(java, classes, workspaces)
            : new ScriptProgram((Code.Script) plan.code(), workspaces);
    return new LoadedProgram(program, plan.settings(), files, classes);
  }

  @Override
  public synchronized void giveBack(AttemptId attempt, LoadedProgram program) throws IOException {
    JobClassLoader classes = (JobClassLoader) program.classes();
    if (classes.isStateless() || classes.isNative()) {
      idle.put(attempt.stage().inRound(0), new Idle(classes, attempt.stage().round()));
    } else {
      classes.close();
    }
  }

  /**
   * Classes with native methods are kept in spite of their static fields, but not for another
   * round, whose files differ.
   */
  private JobClassLoader classesFor(StageId stage) throws IOException {
    List<Idle> candidates = idle.get(stage.inRound(0));
    while (!candidates.isEmpty()) {
      Idle first = candidates.remove(0);
      if (first.round() == stage.round() || first.classes().isStateless()) {
        return first.classes();
      }
      first.classes().close();
    }
    return new JobClassLoader(jars);
  }
}
