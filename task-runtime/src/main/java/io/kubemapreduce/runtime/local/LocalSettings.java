package io.kubemapreduce.runtime.local;

import io.kubemapreduce.runtime.task.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The surroundings of a local run.
 *
 * @param baseDirectory what relative paths in the spec resolve against
 * @param environment where S3 credentials come from
 * @param builtInJars stand in for the jars that the image holds: searched after the job's own
 */
public record LocalSettings(
    Path baseDirectory, Map<String, String> environment, List<Path> builtInJars) {
  Scratch newScratch() throws IOException {
    return new Scratch(
        Path.of(environment.getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")))
            .toAbsolutePath(),
        "kmr");
  }
}
