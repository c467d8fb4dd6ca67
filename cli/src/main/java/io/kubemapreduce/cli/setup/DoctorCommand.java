package io.kubemapreduce.cli.setup;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kubemapreduce.cli.cluster.ClusterOptions;
import io.kubemapreduce.cli.cluster.StorageOptions;
import io.kubemapreduce.cli.run.JobSource;
import io.kubemapreduce.cli.terminal.CommandException;
import io.kubemapreduce.crds.yaml.InvalidJobException;
import io.kubemapreduce.crds.yaml.JobDocument;
import io.kubemapreduce.crds.yaml.JobReader;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code kmr doctor}. */
@Command(
    name = "doctor",
    description = {
      "Checks the CRD, the operator, the agents, zone labels and storage, and says how to fix what it finds.",
      "Give a job as you would to submit, and its storage is checked with a small file beside its output. The default is the namespace's newest job."
    },
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:Nothing that was checked keeps jobs from running.", "1:Something does."},
    footerHeading = "%nExamples:%n",
    footer = {"  kmr doctor", "  kmr doctor job.yaml"})
public final class DoctorCommand implements Callable<Integer> {
  @Mixin private final JobSource source = new JobSource();

  @Mixin private final StorageOptions storage = new StorageOptions();
  @Spec private @Nullable CommandSpec command;

  private int exitCode = ExitCode.OK;

  @Override
  public Integer call() throws InvalidJobException, IOException {
    Optional<JobDocument> job =
        source.isGiven()
            ? Optional.of(source.read(JobReader.Target.CLUSTER).get(0))
            : Optional.empty();
    try (KubernetesClient kubernetes =
        ClusterOptions.of(command)
            .connect(job.map(given -> given.metadata().getNamespace()).orElse(null))) {
      new Doctor(kubernetes, this::print).examine(job.map(JobDocument::spec), storage.endpoint());
    }
    return exitCode;
  }

  private void print(String subject, Doctor.Outcome outcome) {
    System.out.printf(
        "%-8s %-9s %s%n",
        outcome.verdict().name().toLowerCase(Locale.ROOT), subject, outcome.text());
    if (outcome.verdict() == Doctor.Verdict.PROBLEM) {
      exitCode = CommandException.EXIT_CODE;
    }
  }
}
