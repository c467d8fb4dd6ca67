package io.kubemapreduce.runtime.model.plan;

import java.util.List;

/**
 * How part files are written.
 *
 * @param format one of the engine's, or the name of a class
 * @param escaped which of the inputs that a script's lines come from had their line breaks, tabs
 *     and backslashes escaped
 */
public record OutputOptions(
    String format,
    OutputCompression compression,
    OutputOptions.Escaped escaped,
    List<OutputColumn> columns,
    List<String> partitionBy) {
  public static final OutputOptions DEFAULT =
      new OutputOptions("text", OutputCompression.NONE, Escaped.NONE, List.of(), List.of());

  /** How many of some inputs. */
  public enum Escaped {
    NONE,
    SOME,
    ALL;

    public Escaped and(Escaped other) {
      return this == other ? this : SOME;
    }
  }
}
