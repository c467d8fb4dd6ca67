package io.kubemapreduce.runtime.sort;

import io.kubemapreduce.runtime.task.Counters;
import io.kubemapreduce.runtime.task.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Merges any number of segments with a bounded number open at once. */
public final class Merger {
  /** Each open segment takes a file descriptor and a block of memory. */
  static final int FAN_IN = 100;

  private final Scratch scratch;
  private final Counters counters;
  private final int fanIn;
  private final @Nullable KeyOrder order;

  Merger(Scratch scratch, Counters counters, int fanIn, @Nullable KeyOrder order) {
    this.order = order;
    this.scratch = scratch;
    this.counters = counters;
    this.fanIn = fanIn;
  }

  /** Returns the records in key order. Equal keys come in the order of their segments. */
  public RecordCursor merge(List<Segment> segments) throws IOException {
    List<Segment> remaining = segments.stream().filter(segment -> segment.length() > 0).toList();
    Set<Path> ownFiles = new HashSet<>();
    while (remaining.size() > fanIn) {
      remaining = mergeSome(remaining, ownFiles);
    }
    return remaining.size() == 1
        ? new SegmentCursor(remaining.get(0))
        : new MergeCursor(remaining, order);
  }

  /** Merges neighbours, which keeps the order of equal keys, and no more of them than it must. */
  private List<Segment> mergeSome(List<Segment> segments, Set<Path> ownFiles) throws IOException {
    List<Segment> fewer = new ArrayList<>();
    int excess = segments.size() - fanIn;
    int next = 0;
    while (excess > 0 && next < segments.size() - 1) {
      int count = Math.min(Math.min(fanIn, excess + 1), segments.size() - next);
      List<Segment> group = segments.subList(next, next + count);
      Segment merged = mergeToFile(group);
      for (Segment used : group) {
        if (ownFiles.remove(used.file())) {
          Files.delete(used.file());
        }
      }
      ownFiles.add(merged.file());
      fewer.add(merged);
      next += count;
      excess -= count - 1;
    }
    fewer.addAll(segments.subList(next, segments.size()));
    return fewer;
  }

  private Segment mergeToFile(List<Segment> group) throws IOException {
    try (RecordCursor records = new MergeCursor(group, order);
        RunWriter writer = new RunWriter(scratch.newPath("merge"), 1, counters)) {
      while (records.next()) {
        records.copyTo(writer);
      }
      writer.endPartition();
      Run run = writer.finish();
      return new Segment(run.file(), 0, run.bytes());
    }
  }
}
