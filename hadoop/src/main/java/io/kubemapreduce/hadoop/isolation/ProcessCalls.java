package io.kubemapreduce.hadoop.isolation;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a job's classes call in place of the JDK's methods that concern the whole process. Each
 * public method stands for the one of that name in {@link System}, or in the class of its first
 * parameter; see {@link CallRedirector}.
 *
 * <p>Every {@link JobLoader} defines this class anew, so a call from any thread finds its attempt.
 */
public final class ProcessCalls {
  private static final ProcessView PROCESS =
      ((JobLoader) requireNonNull(ProcessCalls.class.getClassLoader())).process();

  /**
   * The builders that have been given the environment, which their owners may since have changed.
   */
  private static final Set<ProcessBuilder> PREPARED =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private ProcessCalls() {}

  public static Map<String, String> getenv() {
    return PROCESS.environment();
  }

  public static @Nullable String getenv(String name) {
    return getenv().get(name);
  }

  public static void exit(int status) {
    PROCESS.exit(status);
  }

  public static void exit(Runtime runtime, int status) {
    exit(status);
  }

  public static void halt(Runtime runtime, int status) {
    exit(status);
  }

  public static void addShutdownHook(Runtime runtime, Thread hook) {
    PROCESS.addShutdownHook(hook);
  }

  public static boolean removeShutdownHook(Runtime runtime, Thread hook) {
    return PROCESS.removeShutdownHook(hook);
  }

  public static void load(String file) {
    System.load(PROCESS.nativeLibrary(new File(file)).getPath());
  }

  public static void load(Runtime runtime, String file) {
    load(file);
  }

  public static Map<String, String> environment(ProcessBuilder builder) {
    Map<String, String> variables = builder.environment();
    if (PREPARED.add(builder)) {
      getenv()
          .forEach(
              (name, value) -> {
                // An inherited value keeps its bytes, which may not be text.
                if (!value.equals(System.getenv(name))) {
                  variables.put(name, value);
                }
              });
    }
    return variables;
  }

  public static Process start(ProcessBuilder builder) throws IOException {
    environment(builder);
    if (builder.directory() == null) {
      builder.directory(PROCESS.childDirectory());
    }
    Process child = builder.start();
    PROCESS.adopt(child);
    return child;
  }

  public static Process exec(Runtime runtime, String line) throws IOException {
    return exec(runtime, line, null, null);
  }

  public static Process exec(Runtime runtime, String line, String @Nullable [] variables)
      throws IOException {
    return exec(runtime, line, variables, null);
  }

  public static Process exec(
      Runtime runtime, String line, String @Nullable [] variables, @Nullable File directory)
      throws IOException {
    String[] words = Collections.list(new StringTokenizer(line)).toArray(String[]::new);
    return exec(runtime, words, variables, directory);
  }

  public static Process exec(Runtime runtime, String[] words) throws IOException {
    return exec(runtime, words, null, null);
  }

  public static Process exec(Runtime runtime, String[] words, String @Nullable [] variables)
      throws IOException {
    return exec(runtime, words, variables, null);
  }

  public static Process exec(
      Runtime runtime, String[] words, String @Nullable [] variables, @Nullable File directory)
      throws IOException {
    if (variables == null) {
      return start(new ProcessBuilder(words).directory(directory));
    }
    Process child =
        runtime.exec(words, variables, directory == null ? PROCESS.childDirectory() : directory);
    PROCESS.adopt(child);
    return child;
  }
}
