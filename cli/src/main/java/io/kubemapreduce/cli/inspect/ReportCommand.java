package io.kubemapreduce.cli.inspect;

import io.kubemapreduce.cli.report.Report;
import io.kubemapreduce.cli.report.Reuse;
import io.kubemapreduce.crds.yaml.InvalidJobException;
import io.kubemapreduce.runtime.coordinator.journal.History;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kmr report}: where an ended job's time and bytes went. */
@Command(
    name = "report",
    description = "Writes an HTML page on an ended job: a timeline, sizes, counters and advice.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  kmr report wordcount",
      "  kmr report s3://results/wordcount --file last-night.html"
    })
public final class ReportCommand implements Callable<Integer> {
  @Mixin private final JobArgument argument = new JobArgument();

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description = "Where to write. The default is NAME-report.html.")
  private @Nullable Path file;

  @Override
  public Integer call() throws IOException, InvalidJobException {
    try (FoundJob job = argument.find()) {
      Path page = file != null ? file : Path.of(job.name() + "-report.html");
      Optional<History> own = job.ownHistory();
      boolean wasFoundDone = own.flatMap(History::foundDone).isPresent();
      History shown = own.isPresent() && !wasFoundDone ? own.get() : job.history();
      String notice = wasFoundDone && shown.foundDone().isEmpty() ? Reuse.FOUND_DONE : "";
      Files.writeString(page, new Report(shown).html(job.name(), notice));
      System.out.println("The report is in " + page.toAbsolutePath());
    }
    return ExitCode.OK;
  }
}
