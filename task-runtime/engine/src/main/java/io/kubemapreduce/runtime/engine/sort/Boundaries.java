package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.runtime.model.shuffle.KeyRange;
import io.kubemapreduce.runtime.model.shuffle.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;

/** Cuts all keys into ranges with about the same number of bytes. */
public final class Boundaries {
  private Boundaries() {}

  /** Returns a range for each partition, given every map's {@link Slice#SAMPLES}. */
  public static List<KeyRange> choose(List<Segment> samples, int partitions, Merger merger)
      throws IOException {
    double totalBytes = 0;
    try (RecordCursor sample = merger.merge(samples)) {
      while (sample.next()) {
        totalBytes += (double) RangeIndex.numberOf(sample);
      }
    }
    List<KeyRange> ranges = new ArrayList<>();
    String from = "";
    double bytes = 0;
    try (RecordCursor sample = merger.merge(samples)) {
      while (sample.next()) {
        bytes += (double) RangeIndex.numberOf(sample);
        while (ranges.size() < partitions - 1
            && bytes * partitions > totalBytes * (ranges.size() + 1)) {
          String to =
              HexFormat.of().formatHex(sample.bytes(), sample.keyStart(), sample.valueStart());
          ranges.add(new KeyRange(from, to));
          from = to;
        }
      }
    }
    ranges.addAll(Collections.nCopies(partitions - 1 - ranges.size(), new KeyRange(from, from)));
    ranges.add(new KeyRange(from, null));
    return ranges;
  }
}
