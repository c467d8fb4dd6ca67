package io.kubemapreduce.runtime.storage.commit;

import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Part;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code _SUCCESS}, as JSON. Users store it, so its fields may only be added to.
 *
 * @param format the version of this layout
 * @param replaces true if the job was one that may replace a result, and otherwise null
 */
public record SuccessMarker(
    int format,
    JobId job,
    List<SuccessMarker.File> files,
    Map<String, Long> counters,
    @Nullable Boolean replaces) {
  private static final int FORMAT = 1;

  /**
   * One file of the output.
   *
   * @param name relative to the output folder
   * @param headerBytes as in {@link Part}, or null if there is no header
   * @param own true for a file that a script has made by itself, and otherwise null
   */
  public record File(
      String name, long size, @Nullable Integer headerBytes, @Nullable Boolean own) {}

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
                        folder.pathTo(file.upload().target()),
                        file.size(),
                        headerBytesOf(file.part()),
                        Part.OWN_FILE.equals(file.part()) ? true : null))
            .toList();
    return new SuccessMarker(FORMAT, job, files, new TreeMap<>(counters), null);
  }

  SuccessMarker replacing() {
    return new SuccessMarker(format, job, files, counters, true);
  }

  boolean isOfReplacement() {
    return Boolean.TRUE.equals(replaces);
  }

  private static @Nullable Integer headerBytesOf(@Nullable Part part) {
    return part == null || part.headerBytes() == 0 ? null : part.headerBytes();
  }
}
