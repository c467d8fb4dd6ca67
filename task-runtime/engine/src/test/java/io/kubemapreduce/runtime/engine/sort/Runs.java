package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes and reads run files for tests. */
public final class Runs {
  private Runs() {}

  /** Writes the records of each partition, in the order given. */
  public static Run write(Path file, List<List<Pair>> partitions) throws IOException {
    try (RunWriter writer = new RunWriter(file, partitions.size(), new Counters())) {
      for (List<Pair> partition : partitions) {
        for (Pair pair : partition) {
          pair.addTo(writer);
        }
        writer.endPartition();
      }
      return writer.finish();
    }
  }

  public static List<Pair> read(Segment segment) throws IOException {
    return drain(new SegmentCursor(segment));
  }

  static List<Pair> read(Run run, int partition) throws IOException {
    return read(RunFile.segment(run.file(), partition));
  }

  static List<Pair> drain(RecordCursor records) throws IOException {
    List<Pair> pairs = new ArrayList<>();
    try (records) {
      while (records.next()) {
        pairs.add(Pair.of(records));
      }
    }
    return pairs;
  }
}
