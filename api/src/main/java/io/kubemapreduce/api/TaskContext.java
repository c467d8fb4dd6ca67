package io.kubemapreduce.api;

import java.nio.file.Path;
import java.util.Map;

/** What a running task can ask of the engine. */
public interface TaskContext {
  /** Returns {@code spec.parameters}. */
  Map<String, String> parameters();

  /**
   * Returns a parameter that the job cannot do without.
   *
   * @throws IllegalArgumentException if {@code spec.parameters} lacks it
   */
  default String parameter(String name) {
    String value = parameters().get(name);
    if (value == null) {
      throw new IllegalArgumentException("spec.parameters has no " + name);
    }
    return value;
  }

  /**
   * Returns the counter that the job's status shows as {@code group.name}. Only the attempt whose
   * output is kept counts, however often the task ran. Where two counters would look the same, the
   * dots in their groups get a backslash.
   */
  Counter counter(String group, String name);

  /** Returns the round of the loop that the step is in, from 1, or 0 outside a loop. */
  int round();

  /**
   * Returns what one of the program's counters came to in the round before, or 0 if it has none.
   */
  long previousCount(String group, String name);

  /** Shows a few words in the job's status while the task runs. It also counts as progress. */
  void setStatus(String text);

  /**
   * Returns a named output: this task's part file in a folder of the job's output, such as {@code
   * 1950} or {@code errors/parse}. It appears in the same commit as the rest, if it was written to.
   */
  Output output(String folder);

  /** Returns where this task's own copy of one of {@code spec.files} is, until the task ends. */
  Path file(String name);

  /**
   * Returns the location of the file that holds the record being mapped, such as {@code
   * s3://books/emma.txt}.
   *
   * @throws IllegalStateException before the first record, and in a reducer
   */
  String inputFile();
}
