package io.kubemapreduce.runtime.model.plan;

/**
 * How part files are written.
 *
 * @param format one of the engine's, or the name of a class
 * @param escaped which of the inputs that a script's lines come from had their line breaks, tabs
 *     and backslashes escaped
 */
public record OutputOptions(
    String format, OutputCompression compression, OutputOptions.Escaped escaped) {
  public static final OutputOptions DEFAULT =
      new OutputOptions("text", OutputCompression.NONE, Escaped.NONE);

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
