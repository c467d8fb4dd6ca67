package io.kubemapreduce.runtime.engine.planning;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.CsvHeader;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Cuts a sample of an input, on which a job can be checked. */
public final class Samples {
  private static final int MAX_FILES = 8;

  private Samples() {}

  private record SampledFile(InputFile file, Optional<CsvHeader> firstHeader) {}

  /**
   * Takes the start of a few files, from all over the list.
   *
   * @param splitsPerFile with 0, all files make one split
   */
  public static List<Split> of(List<Split> whole, InputOptions input, int splitsPerFile) {
    Set<SampledFile> distinct = new LinkedHashSet<>();
    for (Split split : whole) {
      for (Chunk chunk : split.chunks()) {
        distinct.add(new SampledFile(chunk.file(), Optional.ofNullable(split.firstHeader())));
      }
    }
    Map<Optional<CsvHeader>, List<Chunk>> chunksByHeader = new LinkedHashMap<>();
    for (SampledFile source : spread(List.copyOf(distinct), MAX_FILES)) {
      chunksByHeader
          .computeIfAbsent(source.firstHeader(), first -> new ArrayList<>())
          .addAll(startOf(source.file(), input, splitsPerFile));
    }
    List<Split> splits = new ArrayList<>();
    chunksByHeader.forEach(
        (header, chunks) -> {
          for (List<Chunk> part : Lists.partition(chunks, splitsPerFile == 0 ? chunks.size() : 1)) {
            splits.add(new Split(part, List.of(), header.orElse(null)));
          }
        });
    return splits;
  }

  /** Returns some items from all over a list, its first and its last among them. */
  static <T> List<T> spread(List<T> items, int most) {
    int count = Math.min(most, items.size());
    return IntStream.range(0, count)
        .mapToObj(i -> items.get((int) ((long) i * (items.size() - 1) / Math.max(1, count - 1))))
        .toList();
  }

  private static List<Chunk> startOf(InputFile file, InputOptions input, int splitsPerFile) {
    long bytes = Math.min(file.size(), input.sampleBytes());
    long pieces =
        InputFormat.planned(input).canSplit(file.location())
            ? Math.max(1, Math.min(bytes, splitsPerFile))
            : 1;
    return LongStream.range(0, pieces)
        .mapToObj(piece -> new Chunk(file, bytes * piece / pieces, bytes * (piece + 1) / pieces))
        .toList();
  }
}
