package io.kubemapreduce.runtime.engine.loader;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import io.kubemapreduce.runtime.engine.program.JobFiles;
import io.kubemapreduce.runtime.engine.program.ProgramLoader;
import io.kubemapreduce.runtime.engine.program.ProgramSource;
import io.kubemapreduce.runtime.engine.program.Workspaces;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.plan.JobFile;
import io.kubemapreduce.runtime.model.plan.JobPlan;
import io.kubemapreduce.runtime.model.plan.ProgramPlan;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * A plan's programs on this machine. What several steps have in common is fetched, and copied for
 * their tasks, once.
 */
public final class PlannedPrograms implements ProgramLoader {
  private final Supplier<JobPlan> plan;
  private final List<Path> builtInJars;
  private final JobFiles fetcher;
  private final Workspaces workspaces;
  private final Map<Location, Path> jars = new HashMap<>();
  private final Map<JobFile, List<Path>> files = new HashMap<>();

  /**
   * The built-in jars are searched after a program's own. The plan is asked for when an attempt can
   * take the blame for its faults.
   */
  public PlannedPrograms(
      Supplier<JobPlan> plan, Stores stores, List<Path> builtInJars, Scratch scratch) {
    this.plan = plan;
    this.builtInJars = builtInJars;
    fetcher = new JobFiles(stores, scratch);
    workspaces = new Workspaces(scratch.directory());
  }

  @Override
  public synchronized ProgramSource load(String name) throws IOException {
    ProgramPlan program = plan.get().program(name);
    List<Path> classPath = new ArrayList<>();
    for (Location jar : program.code().jars()) {
      if (!jars.containsKey(jar)) {
        jars.put(jar, fetcher.fetchJar(jar));
      }
      classPath.add(requireNonNull(jars.get(jar)));
    }
    Map<String, Path> byName = fetch(program.files());
    byName.values().stream()
        .filter(file -> file.toString().endsWith(".jar"))
        .forEach(classPath::add);
    classPath.addAll(builtInJars);
    return new PlannedProgram(program, classPath, byName, fetcher.versions(), workspaces);
  }

  private Map<String, Path> fetch(List<JobFile> wanted) throws IOException {
    Map<String, Path> byName = new TreeMap<>();
    for (JobFile source : wanted) {
      if (!files.containsKey(source)) {
        files.put(source, MoreFiles.listFiles(fetcher.gather(List.of(source))));
      }
      for (Path file : requireNonNull(files.get(source))) {
        if (byName.put(file.getFileName().toString(), file) != null) {
          throw JobFiles.twoNamed(file.getFileName().toString());
        }
      }
    }
    return byName;
  }
}
