package io.kubemapreduce.runtime.engine.program;

import com.google.common.base.Throwables;
import io.kubemapreduce.runtime.engine.input.SplitReader;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Tells from an unexpected exception's stack whose code went wrong. */
public final class Culprit {
  private static final String PROJECT = "io.kubemapreduce.";

  /** The parts that are given only bytes, so that no value of a user's can make them throw. */
  private static final List<String> INTERNALS =
      List.of(ExternalSorter.class.getPackageName(), SplitReader.class.getPackageName());

  private static final Set<String> OWN_LOADERS = Set.of("app", "platform");

  private Culprit() {}

  /** Whether any of a job's classes, or of Hadoop's, was running. */
  public static boolean involvesProgram(Throwable thrown) {
    return Throwables.getCausalChain(thrown).stream()
        .flatMap(cause -> Stream.of(cause.getStackTrace()))
        .anyMatch(Culprit::isPrograms);
  }

  /**
   * Whether it arose in the engine's internals, and not from a call that the program made straight
   * to them.
   */
  public static boolean isEngine(Throwable thrown) {
    List<StackTraceElement> frames =
        Stream.of(thrown.getStackTrace())
            .filter(frame -> isPrograms(frame) || frame.getClassName().startsWith(PROJECT))
            .toList();
    int internal =
        (int)
            frames.stream()
                .takeWhile(frame -> INTERNALS.stream().anyMatch(frame.getClassName()::startsWith))
                .count();
    return internal > 0
        && frames.stream()
            .skip(internal)
            .limit(1)
            .allMatch(
                caller ->
                    !isPrograms(caller) || caller.getClassName().startsWith(PROJECT + "hadoop."));
  }

  private static boolean isPrograms(StackTraceElement frame) {
    return frame.getClassLoaderName() != null && !OWN_LOADERS.contains(frame.getClassLoaderName());
  }
}
