package io.kubemapreduce.cli;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kubemapreduce.cli.cluster.Doctor;
import io.kubemapreduce.crds.yaml.InvalidJobException;
import io.kubemapreduce.crds.yaml.JobDocument;
import io.kubemapreduce.crds.yaml.JobReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code kmr doctor}. */
@Command(
    name = "doctor",
    description =
        "Checks the CRD, the operator, the agents, zone labels and storage, and says how to fix what it finds.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:Nothing that was checked keeps jobs from running.", "1:Something does."},
    footerHeading = "%nExamples:%n",
    footer = {"  kmr doctor", "  kmr doctor job.yaml"})
final class DoctorCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "JOB.yaml",
      description =
          "The job whose storage to check, with a small file beside its output. The default is the namespace's newest job.")
  private @Nullable Path file;

  @Mixin private final StorageOptions storage = new StorageOptions();
  @Mixin private final ClusterOptions cluster = new ClusterOptions();

  private int exitCode = ExitCode.OK;

  @Override
  public Integer call() throws InvalidJobException {
    Optional<JobDocument> job =
        file == null
            ? Optional.empty()
            : Optional.of(
                new JobReader(JobReader.Target.CLUSTER, List.of(), null).read(file).get(0));
    try (KubernetesClient kubernetes =
        cluster.connect(job.map(given -> given.metadata().getNamespace()).orElse(null))) {
      new Doctor(kubernetes, this::print).examine(job.map(JobDocument::spec), storage.endpoint());
    }
    return exitCode;
  }

  private void print(Doctor.Finding finding) {
    System.out.printf(
        "%-8s %-9s %s%n",
        finding.verdict().name().toLowerCase(Locale.ROOT),
        finding.subject(),
        Terminal.plain(finding.text()));
    if (finding.verdict() == Doctor.Verdict.PROBLEM) {
      exitCode = Kmr.JOB_FAILED;
    }
  }
}
