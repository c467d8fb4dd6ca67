package io.kubemapreduce.runtime.coordinator.state;

import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Part;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that a job's tasks have made for one output, and what only all of them can show. */
public record OutputFiles(Location folder, List<FinishedUpload> files) {
  /** Takes the files of all of a job's outputs. */
  public static OutputFiles among(Stream<FinishedUpload> all, Location folder) {
    return new OutputFiles(
        folder, all.filter(file -> folder.contains(file.upload().target())).toList());
  }

  /** Returns those that a commit publishes. */
  public List<FinishedUpload> published() {
    Set<FinishedUpload> needless = needless();
    return files.stream().filter(file -> !needless.contains(file)).toList();
  }

  /** Returns the empty parts that would only be in a reader's way. */
  private Set<FinishedUpload> needless() {
    Set<Part.Kind> kinds = parts().map(Part::kind).collect(Collectors.toSet());
    boolean hasFolders = kinds.contains(Part.Kind.IN_FOLDER);
    boolean hasOwnFiles = kinds.contains(Part.Kind.OWN);
    boolean hasRecords = hasFolders || kinds.contains(Part.Kind.IN_ROOT);
    return files.stream()
        .filter(
            file ->
                file.part() != null
                    && switch (file.part().kind()) {
                      case IN_ROOT, IN_FOLDER, OWN -> false;
                      case EMPTY -> hasFolders || hasOwnFiles;
                      case PLACEHOLDER -> hasRecords || hasOwnFiles;
                    })
        .collect(Collectors.toSet());
  }

  /** Names the columns that no record had a member for, which may well be misspelt. */
  Optional<String> advice() {
    return parts()
        .map(Part::absentColumns)
        .filter(Objects::nonNull)
        .reduce((some, others) -> some.stream().filter(others::contains).toList())
        .filter(absent -> !absent.isEmpty())
        .map(
            absent ->
                "No record had a member for these columns of %s, so they hold only nulls: %s. Check their spelling."
                    .formatted(folder, String.join(", ", absent)));
  }

  private Stream<Part> parts() {
    return files.stream().map(FinishedUpload::part).filter(Objects::nonNull);
  }
}
