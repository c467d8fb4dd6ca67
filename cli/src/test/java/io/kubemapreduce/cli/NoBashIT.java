package io.kubemapreduce.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoBashIT {
  /** Under sh, this mapper would succeed with no output. */
  @Test
  void aScriptJobIsRefusedWhereThereIsOnlySh(@TempDir Path directory) throws Exception {
    Files.writeString(directory.resolve("in"), "x\n");
    Files.writeString(
        directory.resolve("job.yaml"),
        """
        apiVersion: kubemapreduce.io/v1alpha1
        kind: MapReduceJob
        spec: {input: {paths: [in]}, output: {path: out}, streaming: {mapper: false | true}}
        """);

    KmrProcess.shell(
            directory,
            "mkdir bin; ln -s /bin/sh bin; PATH=$PWD/bin '%s/bin/java' -jar \"$ROOT/%s\" run job.yaml"
                .formatted(System.getProperty("java.home"), KmrProcess.CLI_JAR))
        .assertEnded(1, "Script jobs need bash");
  }
}
