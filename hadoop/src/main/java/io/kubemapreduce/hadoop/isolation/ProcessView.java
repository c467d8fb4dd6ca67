package io.kubemapreduce.hadoop.isolation;

import java.io.File;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The process as a job's classes find it. Each default is what the real one does. */
public interface ProcessView {
  default Map<String, String> environment() {
    return System.getenv();
  }

  /** Returns where child processes start, if not in the working directory. */
  default @Nullable File childDirectory() {
    return null;
  }

  /** Hears of a child process. */
  default void adopt(Process child) {}

  /** Never returns. */
  default void exit(int status) {
    System.exit(status);
  }

  default void addShutdownHook(Thread hook) {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  default boolean removeShutdownHook(Thread hook) {
    return Runtime.getRuntime().removeShutdownHook(hook);
  }

  /** Returns the file to load in place of a native library. */
  default File nativeLibrary(File file) {
    return file;
  }
}
