package io.kubemapreduce.runtime.model.plan;

/**
 * How part files are written.
 *
 * @param format one of the engine's, or the name of a class
 */
public record OutputOptions(String format, OutputCompression compression) {
  public static final OutputOptions DEFAULT = new OutputOptions("text", OutputCompression.NONE);
}
