package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a job says stays text on the terminal, and what it computes stays as it is. */
class ControlCharactersIT {
  private static final String LINE = "\033[2J\u009b\u202ekey\n";

  @TempDir private Path directory;

  private Outcome run(String mapper) throws Exception {
    Files.createDirectory(directory.resolve("in"));
    Files.writeString(directory.resolve("in/\033[31mname"), LINE);
    return KmrProcess.run(
        directory, "run", "-v", "--input", "in", "--mapper", mapper, "--output", "out");
  }

  @Test
  void inAScriptsErrorsAndAFilesName() throws Exception {
    Outcome outcome = run("cat >&2; exit 1");

    assertThat(outcome.stderr()).doesNotContain("\033", "\u009b", "\u202e");
    outcome.assertEnded(1, "\\x1b[2J\\x9b\\u202ekey", "\\x1b[31mname");
  }

  @Test
  void butNotInTheOutput() throws Exception {
    run("cat").assertSucceeded();

    assertThat(KmrProcess.run(directory, "cat", "./out").stdout()).isEqualTo(LINE);
  }

  @Test
  void norInWhatAPrintedJobMeans() throws Exception {
    Files.writeString(directory.resolve("script"), LINE + "\r\n");

    String job =
        KmrProcess.run(
                directory,
                "submit",
                "--dry-run",
                "--input",
                "s3://b/in",
                "--mapper",
                "sh script",
                "--output",
                "s3://b/out")
            .stdout();

    assertThat(job).doesNotContain("\033", "\u009b", "\u202e");
    assertThat(new YAMLMapper().readTree(job).at("/spec/files/0/content").asText())
        .isEqualTo(LINE + "\r\n");
  }
}
