package io.kubemapreduce.cli.report;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.plan.Facet;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.protocol.KeptOutput;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.status.Phase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says how much of earlier runs a job has reused, and why its other maps ran. */
public final class Reuse {
  /** For a resumed job, whose status and report are those of the one that did the work. */
  public static final String FOUND_DONE =
      "This job found its result done, and ran no task. The figures are those of the job that made it.";

  /**
   * What became of the maps that read one step's files.
   *
   * @param reasons why some ran, the commonest first
   */
  record Section(String summary, List<String> reasons) {}

  private record FileMap(TaskResult result, Stage stage) {
    Split split() {
      return stage.splits().get(result.attempt().task().index());
    }

    String reason() {
      return whyItRan(requireNonNull(result.kept()));
    }
  }

  private final History history;
  private final List<FileMap> maps = new ArrayList<>();

  public Reuse(History history) {
    this.history = history;
    Map<StageId, List<TaskResult>> byStage =
        history.results().stream()
            .filter(result -> result.kept() != null)
            .sorted(Comparator.comparingInt(result -> result.attempt().task().index()))
            .collect(Collectors.groupingBy(result -> result.attempt().stage().inRound(0)));
    for (Stage stage : history.stages()) {
      byStage
          .getOrDefault(stage.id(), List.of())
          .forEach(result -> maps.add(new FileMap(result, stage)));
    }
  }

  /** Speaks of a job that has not ended. */
  public static String soFar(long reused) {
    return "The job has reused %s so far. Why others ran is known when it ends."
        .formatted(maps(reused, ""));
  }

  /** Takes the count in an ended job's status, and why its history is not to be had. */
  public static List<String> withoutHistory(long reused, String cause) {
    return List.of(
        "The job reused " + maps(reused, "") + ".",
        "The rest is in its history, which cannot be read: " + cause);
  }

  /** Returns the {@link #sections} for a terminal. */
  public List<String> lines() {
    return sections().stream()
        .flatMap(
            section ->
                Stream.concat(
                    Stream.of(section.summary()),
                    section.reasons().stream().map(reason -> "  " + reason)))
        .toList();
  }

  /** Returns nothing for a job that is not incremental, or of which no map has finished. */
  List<Section> sections() {
    if (history.foundDone().isPresent()) {
      return List.of(new Section(FOUND_DONE, List.of()));
    }
    if (isUnchanged()) {
      List<Split> all = history.splits();
      return List.of(
          new Section(
              "Nothing had changed since the last run, so no task ran. The job "
                  + summary(all, all.size(), "")
                  + ".",
              List.of()));
    }
    return maps.stream()
        .collect(
            Collectors.groupingBy(
                map -> map.stage().firstPass().step(), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(this::sectionOf)
        .toList();
  }

  /** Whether the job has taken an earlier result as a whole, and so has no attempts to show. */
  boolean ranNoTask() {
    return isUnchanged() || history.foundDone().isPresent();
  }

  /** Returns the size of the reused maps' input. */
  long bytesNotRead() {
    return bytesOf(reusedSplits(maps));
  }

  /** Returns words that follow "it ran". */
  static String whyItRan(KeptOutput kept) {
    return switch (kept.use()) {
      case NOT_KEPT -> "because the input is new, or no output was kept for it";
      case DAMAGED -> "because the kept output was damaged or could not be read";
      case CHANGED ->
          kept.changes().stream()
              .map(Reuse::nameOf)
              .collect(Collectors.joining(", and to ", "because of a change to ", ""));
      case REUSED ->
          throw new IllegalArgumentException("the map of " + kept.name() + " did not run");
    };
  }

  private static String nameOf(Facet facet) {
    return switch (facet) {
      case INPUT -> "the input";
      case PROGRAM -> "the mapper, combiner, aggregate or class";
      case FILES -> "the program's files or jars";
      case PARAMETERS -> "the parameters";
      case FORMAT -> "the input's format";
      case PARTITIONING -> "the partitioning or the order of keys";
      case OUTPUT -> "the output's format";
      case IMAGE -> "the image or the map pods' template";
      case ENGINE -> "the version of kube-mapreduce";
    };
  }

  private boolean isUnchanged() {
    return history.entriesOf(JournalEntry.Unchanged.class).findAny().isPresent();
  }

  private Section sectionOf(List<FileMap> ofStep) {
    Pass pass = ofStep.get(0).stage().firstPass();
    // A job that has failed may have more maps, of which nothing is known.
    String kind = history.result().phase() == Phase.SUCCEEDED ? "" : "finished ";
    Map<String, List<FileMap>> byReason =
        ofStep.stream()
            .filter(map -> !map.result().isReused())
            .collect(
                Collectors.groupingBy(FileMap::reason, LinkedHashMap::new, Collectors.toList()));
    return new Section(
        (pass.isNamed() ? "Step " + pass.step() : "The job")
            + " "
            + summary(reusedSplits(ofStep), ofStep.size(), kind)
            + ".",
        byReason.values().stream()
            .sorted(Comparator.comparingInt(alike -> -alike.size()))
            .map(Reuse::reasonOf)
            .toList());
  }

  private static String summary(List<Split> reused, int total, String kind) {
    return "reused %s of %s".formatted(Figures.count(reused.size()), maps(total, kind))
        + (reused.isEmpty()
            ? ""
            : ", and so did not read " + Figures.bytes(bytesOf(reused)) + " of input");
  }

  private static String reasonOf(List<FileMap> alike) {
    FileMap example = alike.get(0);
    return "%s ran %s. %s read %s."
        .formatted(
            maps(alike.size(), ""),
            example.reason(),
            alike.size() == 1 ? "It" : "One",
            example.split());
  }

  private static String maps(long count, String kind) {
    return Figures.count(count) + " " + kind + (count == 1 ? "map" : "maps");
  }

  private static List<Split> reusedSplits(List<FileMap> maps) {
    return maps.stream().filter(map -> map.result().isReused()).map(FileMap::split).toList();
  }

  private static long bytesOf(List<Split> splits) {
    return splits.stream().mapToLong(Split::length).sum();
  }
}
