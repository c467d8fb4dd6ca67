package io.kubemapreduce.hadoop.client;

import io.kubemapreduce.hadoop.isolation.ProcessView;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A driver's process. On YARN a job outlives its driver, so one that ends well waits here for the
 * jobs that it has submitted.
 */
public record DriverView(Tracker tracker) implements ProcessView {
  @Override
  public void exit(int status) {
    try {
      if (status == 0) {
        tracker.awaitAll();
      }
    } catch (InterruptedException e) {
      exit(status);
    }
    System.exit(status);
  }

  /** Waits as the JVM does after {@code main} returns, but only for the threads of the program. */
  public void awaitEnd(ClassLoader program) throws InterruptedException {
    for (List<Thread> left = threadsOf(program); !left.isEmpty(); left = threadsOf(program)) {
      left.get(0).join();
    }
    tracker.awaitAll();
  }

  private static List<Thread> threadsOf(ClassLoader program) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !thread.isDaemon() && !thread.equals(Thread.currentThread()))
        .filter(
            thread ->
                Stream.iterate(
                        thread.getContextClassLoader(), Objects::nonNull, ClassLoader::getParent)
                    .anyMatch(program::equals))
        .toList();
  }
}
