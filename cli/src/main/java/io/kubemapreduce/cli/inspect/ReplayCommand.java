package io.kubemapreduce.cli.inspect;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.kubemapreduce.cli.terminal.CommandException;
import io.kubemapreduce.cli.terminal.Launcher;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.yaml.InvalidJobException;
import io.kubemapreduce.crds.yaml.JobDocument;
import io.kubemapreduce.crds.yaml.JobReader;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.StageLabels;
import io.kubemapreduce.runtime.model.text.PlainText;
import io.kubemapreduce.runtime.runner.local.PastMap;
import io.kubemapreduce.runtime.runner.local.Replay;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kmr replay}: one map of an ended job, here, where a debugger can reach it. */
@Command(
    name = "replay",
    description =
        "Runs one map of an ended job on this machine, on the same split, and writes nothing.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  kmr replay wordcount",
      "  kmr replay wordcount map-00003 --with mended.yaml",
      "  JAVA_OPTS=-agentlib:jdwp=transport=dt_socket,server=y,address=5005 \\",
      "    kmr replay wordcount"
    })
public final class ReplayCommand implements Callable<Integer> {
  @Mixin private final JobArgument argument = new JobArgument();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TASK",
      description = "Such as map-00003. The default is the map that failed last.")
  private @Nullable String task;

  @Option(
      names = "--with",
      paramLabel = "JOB.yaml",
      description =
          "Run the program of this file's one job in place of the job's own, to try a fix.")
  private @Nullable Path mended;

  @Override
  public Integer call() throws IOException, InvalidJobException, InterruptedException {
    try (FoundJob job = argument.find()) {
      History history = job.history();
      Optional<Dataflow> steps = history.dataflowOfSteps();
      Replay replay = replayOf(job, steps);
      PastMap map = task == null ? PastMap.lastFailed(history) : PastMap.named(task, history);
      System.err.println(
          "Replaying "
              + map.task()
              + steps.map(dataflow -> StageLabels.suffix(dataflow, map.task().stage())).orElse("")
              + " on "
              + map.split());
      Replay.Outcome outcome = replay.run(map);
      if (outcome instanceof Replay.Failed failed) {
        if (failed.thrown() != null) {
          System.err.print(Throwables.getStackTraceAsString(failed.thrown()));
        }
        throw new CommandException(map.task() + " failed: " + failed.message());
      }
      System.out.println(map.task() + " ran to its end.");
      ((Replay.Passed) outcome)
          .counters()
          .forEach(
              (name, value) -> System.out.println("  " + PlainText.ofName(name) + " " + value));
    }
    return ExitCode.OK;
  }

  private Replay replayOf(FoundJob job, Optional<Dataflow> steps)
      throws IOException, InvalidJobException {
    if (mended == null) {
      JobSpec spec =
          job.spec()
              .orElseThrow(
                  () ->
                      new CommandException(
                          "An output folder does not hold the program; give the job's file with --with."));
      return new Replay(spec, job.settings(), job.stores(), job.configMaps());
    }
    // The split and a scratch folder take the place of the file's own paths, which it may lack.
    // Steps keep their inputs, since they need not have a spec.input, and the folder that was
    // given may be an earlier step's output too.
    String unused =
        steps.map(dataflow -> dataflow.output().folder()).orElse(job.output()).toString();
    List<JobDocument> jobs =
        new JobReader(
                JobReader.Target.THIS_MACHINE,
                steps.isPresent() ? List.of() : List.of(unused),
                unused)
            .read(mended);
    return new Replay(
        jobs.get(0).spec(),
        Launcher.settings(requireNonNull(mended.toAbsolutePath().getParent())),
        job.stores(),
        job.configMaps());
  }
}
