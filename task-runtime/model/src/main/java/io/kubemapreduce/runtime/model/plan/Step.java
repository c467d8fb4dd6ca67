package io.kubemapreduce.runtime.model.plan;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.model.file.Location;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the stages of one step share.
 *
 * @param name empty in a job that has no {@code steps}
 * @param program the name by which a worker loads it
 * @param inputs for each, the step that it reads, or {@link #FILES}
 * @param files the steps whose whole results its tasks get, by the files' names
 */
public record Step(
    String name,
    String program,
    List<String> inputs,
    Map<String, String> files,
    @Nullable Destination output) {
  /** Stands for an input that has paths. */
  public static final String FILES = "";

  Step writingTo(Location folder) {
    return new Step(name, program, inputs, files, requireNonNull(output).in(folder));
  }
}
