package io.kubemapreduce.runtime.input;

import io.kubemapreduce.runtime.task.Trial;
import java.util.ArrayList;
import java.util.List;

/** Plans the splits of a {@link Trial}. */
public final class Samples {
  private static final int MAX_FILES = 8;

  private Samples() {}

  /** Takes the start of a few files, from all over the list. */
  public static List<Split> of(List<Split> whole, InputFormat format, Trial trial) {
    List<InputFile> files =
        whole.stream()
            .flatMap(split -> split.chunks().stream())
            .map(Chunk::file)
            .distinct()
            .toList();
    int count = Math.min(MAX_FILES, files.size());
    List<Chunk> chunks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      InputFile file = files.get((int) ((long) i * (files.size() - 1) / Math.max(1, count - 1)));
      long bytes = Math.min(file.size(), trial.sampleBytes());
      long pieces =
          format.canSplit(file.location())
              ? Math.max(1, Math.min(bytes, trial.splitsPerFile()))
              : 1;
      for (int piece = 0; piece < pieces; piece++) {
        chunks.add(new Chunk(file, bytes * piece / pieces, bytes * (piece + 1) / pieces));
      }
    }
    return trial.splitsPerFile() == 0
        ? List.of(new Split(chunks, List.of()))
        : chunks.stream().map(chunk -> new Split(List.of(chunk), List.of())).toList();
  }
}
