package io.kubemapreduce.cli.setup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** {@code kmr init}: a project to start from. */
@Command(
    name = "init",
    description =
        "Writes a small working project: a job, a little input and a test. It overwrites nothing.",
    footerHeading = "%nExamples:%n",
    footer = {"  kmr init python my-job", "  kmr init java my-job"})
public final class InitCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "LANGUAGE", description = "java or python.")
  private StarterProject.@Nullable Language language;

  @Parameters(
      index = "1",
      paramLabel = "DIR",
      description = "The project's folder, which also names the job. It may exist.")
  private @Nullable Path directory;

  @Override
  public Integer call() throws IOException {
    new StarterProject(requireNonNull(language), requireNonNull(directory)).write();
    System.out.printf(
        "The project is in %s. There, test it and run it with:%n  %s%n  kmr run job.yaml%n",
        directory.toAbsolutePath().normalize(), language.testCommand);
    return ExitCode.OK;
  }
}
