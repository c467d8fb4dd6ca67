package io.kubemapreduce.runtime.model.plan;

/**
 * How part files are written.
 *
 * @param format one of the engine's, or the name of a class
 * @param unescapes whether a script's fields come from an input whose line breaks and tabs were
 *     escaped
 */
public record OutputOptions(String format, OutputCompression compression, boolean unescapes) {
  public static final OutputOptions DEFAULT =
      new OutputOptions("text", OutputCompression.NONE, false);
}
