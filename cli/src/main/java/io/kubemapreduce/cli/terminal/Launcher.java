package io.kubemapreduce.cli.terminal;

import io.kubemapreduce.runtime.runner.local.LocalSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What the launcher script knows and a JVM cannot find out. It arrives as system properties. */
public final class Launcher {
  private Launcher() {}

  /** Returns the jars that stand in for those in the image. */
  public static List<Path> builtInJars() {
    return Stream.ofNullable(System.getProperty("kmr.examplesJar")).map(Path::of).toList();
  }

  /** Returns the surroundings of a local run whose relative paths start at a folder. */
  public static LocalSettings settings(Path folder) {
    return new LocalSettings(folder, System.getenv(), builtInJars());
  }

  static boolean stderrIsTerminal() {
    return Boolean.getBoolean("kmr.terminal");
  }
}
