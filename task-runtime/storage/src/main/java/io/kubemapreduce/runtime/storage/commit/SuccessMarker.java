package io.kubemapreduce.runtime.storage.commit;

import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The content of {@code _SUCCESS}, as JSON. Users store it, so its fields may only be added to.
 *
 * @param format the version of this layout
 */
public record SuccessMarker(
    int format, JobId job, List<SuccessMarker.File> files, Map<String, Long> counters) {
  private static final int FORMAT = 1;

  /**
   * One file of the output.
   *
   * @param name relative to the output folder
   */
  public record File(String name, long size) {}

  /** Reads a marker or a claim, unless it is empty or another tool's. */
  static Optional<SuccessMarker> parse(byte[] json) {
    try {
      return Optional.ofNullable(Json.read(json, SuccessMarker.class));
    } catch (IOException notOurs) {
      return Optional.empty();
    }
  }

  static SuccessMarker of(
      JobId job, Location folder, List<FinishedUpload> uploads, Map<String, Long> counters) {
    List<File> files =
        uploads.stream()
            .map(
                file ->
                    new File(
                        file.upload().target().key().substring(folder.prefix().length()),
                        file.size()))
            .toList();
    return new SuccessMarker(FORMAT, job, files, new TreeMap<>(counters));
  }
}
