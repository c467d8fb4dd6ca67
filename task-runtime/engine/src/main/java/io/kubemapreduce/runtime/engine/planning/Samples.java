package io.kubemapreduce.runtime.engine.planning;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.CsvHeader;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.plan.Trial;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** Plans the splits of a {@link Trial}. */
public final class Samples {
  private static final int MAX_FILES = 8;

  private Samples() {}

  private record Source(InputFile file, Optional<CsvHeader> firstHeader) {}

  /** Takes the start of a few files, from all over the list. */
  public static List<Split> of(List<Split> whole, InputFormat format, Trial trial) {
    List<Source> sources =
        whole.stream()
            .flatMap(
                split ->
                    split.chunks().stream()
                        .map(
                            chunk ->
                                new Source(chunk.file(), Optional.ofNullable(split.firstHeader()))))
            .distinct()
            .toList();
    int count = Math.min(MAX_FILES, sources.size());
    Map<Optional<CsvHeader>, List<Chunk>> chunksByHeader = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      Source source = sources.get((int) ((long) i * (sources.size() - 1) / Math.max(1, count - 1)));
      chunksByHeader
          .computeIfAbsent(source.firstHeader(), first -> new ArrayList<>())
          .addAll(startOf(source.file(), format, trial));
    }
    List<Split> splits = new ArrayList<>();
    chunksByHeader.forEach(
        (header, chunks) -> {
          for (List<Chunk> part :
              Lists.partition(chunks, trial.splitsPerFile() == 0 ? chunks.size() : 1)) {
            splits.add(new Split(part, List.of(), header.orElse(null)));
          }
        });
    return splits;
  }

  private static List<Chunk> startOf(InputFile file, InputFormat format, Trial trial) {
    long bytes = Math.min(file.size(), trial.sampleBytes());
    long pieces =
        format.canSplit(file.location()) ? Math.max(1, Math.min(bytes, trial.splitsPerFile())) : 1;
    return LongStream.range(0, pieces)
        .mapToObj(piece -> new Chunk(file, bytes * piece / pieces, bytes * (piece + 1) / pieces))
        .toList();
  }
}
