package io.kubemapreduce.cli.report;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.yaml.JobReader;
import io.kubemapreduce.runtime.coordinator.journal.Histories;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.runner.local.LocalRun;
import io.kubemapreduce.runtime.runner.local.LocalSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs steps on the file {@code in.txt} of a directory, for their history. */
final class LocalJob {
  private LocalJob() {}

  /** Takes each step as YAML on one line. */
  static History run(Path directory, String input, List<String> steps) throws Exception {
    Files.writeString(directory.resolve("in.txt"), input);
    JobSpec spec =
        new JobReader(JobReader.Target.THIS_MACHINE, List.of(), null)
            .read(
                """
                apiVersion: kubemapreduce.io/v1alpha1
                kind: MapReduceJob
                spec: {input: {paths: [in.txt]}, output: {path: out}, maxAttempts: 1, steps: %s}
                """
                    .formatted(steps))
            .spec();
    LocalSettings settings =
        new LocalSettings(directory, Map.of("TMPDIR", directory.toString()), List.of());
    new LocalRun(spec, settings).run(progress -> {});
    Location output = Location.of(directory.resolve("out"));
    return new Histories(settings.stores(spec.storageOrDefault()).of(output), output)
        .latest()
        .orElseThrow();
  }
}
