package io.kubemapreduce.cli;

import static io.kubemapreduce.cli.KmrProcess.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.cli.setup.StarterProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitIT {
  private static final String COUNTS =
      """
      and\t2
      calm\t1
      crosses\t1
      dawn\t1
      dusk\t1
      ferry\t2
      harbour\t2
      lies\t1
      mill\t2
      past\t1
      river\t4
      runs\t1
      stands\t1
      the\t9
      wide\t1
      """;

  @TempDir private Path directory;

  @Test
  void aPythonProjectPassesItsTestAndRuns() throws Exception {
    run(directory, "init", "python", "My Job!").assertSucceeded();

    assertThat(inProject("My Job!", "python3", "-m", "unittest").stderr()).contains("Ran 2 tests");
    assertCountsWords("My Job!");
    assertThat(directory.resolve("My Job!/job.yaml")).content().contains("name: \"my-job\"");
  }

  @Test
  void aJavaProjectPassesItsTestAndRunsAfterItHasMoved() throws Exception {
    run(directory, "init", "java", "first").assertSucceeded();
    Files.move(directory.resolve("first"), directory.resolve("moved"));

    assertThat(inProject("moved", "mvn", "--batch-mode", "package").stdout())
        .contains("Tests run: 2, Failures: 0")
        .doesNotContain("WARNING");
    assertCountsWords("moved");
  }

  @Test
  void anythingInTheWayStopsEveryFile() throws Exception {
    for (String name : List.of("test_job.py", "input")) {
      Path project = Files.createTempDirectory(directory, "project");
      Path mine = Files.writeString(project.resolve(name), "mine");

      run(directory, "init", "python", project.toString()).assertEnded(1, mine + " exists already");

      assertThat(project.toFile().list()).containsExactly(name);
      assertThat(mine).hasContent("mine");
    }
  }

  @Test
  void anyFolderGivesAValidName() {
    assertThat(StarterProject.jobName(Path.of("a/Word_Count.2/."))).isEqualTo("word-count-2");
    assertThat(StarterProject.jobName(Path.of("x".repeat(62) + " y"))).isEqualTo("x".repeat(62));
    assertThat(StarterProject.jobName(Path.of("{{}}"))).isEqualTo("my-job");
    assertThat(StarterProject.jobName(Path.of("/"))).isEqualTo("my-job");
  }

  private void assertCountsWords(String project) throws Exception {
    run(directory, "run", project + "/job.yaml").assertSucceeded();
    Path output = directory.resolve(project).resolve("output");
    assertThat(output.resolve("part-r-00000")).hasContent(COUNTS);
    assertThat(output.resolve("_SUCCESS")).content().contains("\"words.tooShort\":7");
  }

  private Outcome inProject(String project, String... command) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    Outcome outcome = new KmrProcess(directory.resolve(project), builder).outcome();
    assertThat(outcome.exitCode()).as(outcome.stdout() + outcome.stderr()).isZero();
    return outcome;
  }
}
