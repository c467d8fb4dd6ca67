package io.kubemapreduce.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.kubemapreduce.cli.cluster.ClusterJob;
import io.kubemapreduce.cli.cluster.ClusterJobCommand;
import io.kubemapreduce.crds.job.HadoopSpec;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.crds.job.StreamingSpec;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.status.LocalityCounts;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** {@code kmr describe}: one screen on a job. */
@Command(
    name = "describe",
    description =
        "Shows what a job is, how far it has come, its counters, its pods and its events.",
    footerHeading = "%nExample:%n",
    footer = "  kmr describe wordcount")
public final class DescribeCommand extends ClusterJobCommand {
  private static final int PODS_SHOWN = 30;

  @Override
  protected int act(ClusterJob job) {
    Progress progress = job.progress();
    JobStatus status = job.resource().getStatus();
    field("Name", job.name());
    field("Namespace", job.namespace());
    field("Phase", Json.nameOf(progress.phase()));
    field("Message", progress.message());
    if (status != null) {
      field("Started", status.startTime());
      field("Duration", status.summary() == null ? null : status.summary().runTime());
    }
    printSpec(job.spec());
    field("Maps", tasks(progress.maps()));
    field("Reduces", tasks(progress.reduces()));
    LocalityCounts locality = progress.locality();
    field(
        "Locality",
        "%d node-local, %d zone-local, %d remote"
            .formatted(locality.nodeLocal(), locality.zoneLocal(), locality.remote()));
    List<String> counters = new ArrayList<>();
    new TreeMap<>(progress.counters())
        .forEach(
            (name, value) -> counters.add(String.format(Locale.ROOT, "%-32s %,18d", name, value)));
    section("Counters", counters);
    List<Pod> pods = job.pods();
    section(
        pods.size() > PODS_SHOWN
            ? "Pods (the last " + PODS_SHOWN + " of " + pods.size() + ")"
            : "Pods",
        pods.stream()
            .skip(Math.max(0, pods.size() - PODS_SHOWN))
            .map(DescribeCommand::pod)
            .toList());
    section("Events", job.events().stream().map(DescribeCommand::event).toList());
    return ExitCode.OK;
  }

  private static void printSpec(JobSpec spec) {
    field("After", String.join(", ", spec.afterOrDefault()));
    field("Input", spec.input() == null ? null : String.join(", ", spec.input().paths()));
    field("Output", spec.output() == null ? null : spec.output().path());
    field("Image", spec.image());
    field("Class", spec.java() == null ? null : spec.java().className());
    HadoopSpec hadoop = spec.hadoop();
    field(
        "Hadoop",
        hadoop == null ? null : hadoop.jar() + " " + String.join(" ", hadoop.argsOrDefault()));
    StreamingSpec streaming = spec.streaming();
    if (streaming != null) {
      field("Mapper", streaming.mapper());
      field("Combiner", streaming.combiner());
      field("Reducer", streaming.reducer());
      field("Aggregate", streaming.aggregate() == null ? null : Json.nameOf(streaming.aggregate()));
    }
  }

  private static String tasks(TaskCounts tasks) {
    return "%d of %d done, %d running, %d retried"
        .formatted(tasks.succeeded(), tasks.total(), tasks.running(), tasks.retried());
  }

  private static String pod(Pod pod) {
    return "%-44s %-10s %s"
        .formatted(
            pod.getMetadata().getName(),
            pod.getStatus().getPhase(),
            requireNonNullElse(pod.getSpec().getNodeName(), ""));
  }

  private static String event(Event event) {
    return "%s  %-12s %s"
        .formatted(
            event.getMetadata().getCreationTimestamp(),
            event.getReason(),
            requireNonNullElse(event.getMessage(), ""));
  }

  private static void field(String name, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      System.out.printf(
          "%-11s %s%n", name + ":", value.strip().replace("\n", "\n" + " ".repeat(12)));
    }
  }

  private static void section(String title, List<String> rows) {
    if (!rows.isEmpty()) {
      System.out.println("\n" + title + ":");
      rows.forEach(row -> System.out.println("  " + row.stripTrailing()));
    }
  }
}
