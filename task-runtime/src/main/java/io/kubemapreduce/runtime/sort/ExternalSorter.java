package io.kubemapreduce.runtime.sort;

import io.kubemapreduce.runtime.task.Counters;
import io.kubemapreduce.runtime.task.Tally;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes any amount of records, spills them whenever memory is full, and gives one sorted run. */
public final class ExternalSorter implements RecordSink {

  private final SortSpace space;
  private final int partitions;
  private final KeyPartitioner partitioner;
  private final @Nullable Fold fold;
  private final SortBuffer buffer;
  private final long limitBytes;
  private final List<Run> spills = new ArrayList<>();
  private long addedRecords;
  private long addedBytes;
  private @Nullable KeySampler sampler;

  public ExternalSorter(
      SortSpace space, int partitions, KeyPartitioner partitioner, @Nullable Fold fold) {
    this.space = space;
    this.partitions = partitions;
    this.partitioner = partitioner;
    this.fold = fold;
    buffer =
        fold == null ? new SortBuffer(space.memory()) : new FoldingBuffer(space.memory(), fold);
    limitBytes = space.memory().limitBytes();
  }

  /** Returns a sorter whose run can be cut into {@link KeyRange}s. */
  public static ExternalSorter forTotalOrder(
      SortSpace space, KeySampler sampler, @Nullable Fold fold) {
    ExternalSorter sorter = new ExternalSorter(space, 1, KeyPartitioner.HASH, fold);
    sorter.sampler = sampler;
    return sorter;
  }

  @Override
  public void add(byte[] bytes, int start, int keyLength, int valueLength) throws IOException {

    if (buffer.neededBytes() > limitBytes) {
      spills.add(spill(newSpill()));
    }
    buffer.add(bytes, start, keyLength, valueLength);
    addedRecords++;
    addedBytes += keyLength + valueLength;
  }

  /** As {@link #finish}, and counts what was added as a mapper's output. */
  public Run finishMapOutput() throws IOException {
    Run run = finish();
    Counters counters = space.counters();
    counters.add(Tally.MAP_OUTPUT_RECORDS, addedRecords);
    counters.add(Tally.MAP_OUTPUT_BYTES, addedBytes);
    if (fold != null) {
      counters.add(Tally.COMBINE_INPUT_RECORDS, addedRecords);
      counters.add(Tally.COMBINE_OUTPUT_RECORDS, run.records());
    }
    return run;
  }

  /** Returns all the records as one file in the scratch directory, and frees the memory. */
  public Run finish() throws IOException {
    if (spills.isEmpty()) {
      return spill(newResult());
    }
    spills.add(spill(newSpill()));
    try (RunWriter writer = newResult()) {
      for (int partition = 0; partition < partitions; partition++) {
        mergeSpills(partition, writer);
        writer.endPartition();
      }
      for (Run spill : spills) {
        Files.delete(spill.file());
      }
      return writer.finish();
    }
  }

  private Run spill(RunWriter writer) throws IOException {
    try (writer) {
      buffer.spill(partitioner, writer);
      return writer.finish();
    }
  }

  private void mergeSpills(int partition, RunWriter writer) throws IOException {
    List<Segment> segments = new ArrayList<>();
    for (Run spill : spills) {
      segments.add(RunFile.segment(spill.file(), partition));
    }
    try (RecordCursor records = new Merger(space.scratch(), space.counters()).merge(segments)) {
      if (fold != null) {
        new SortedFolder(fold).copy(records, writer);
      } else {
        while (records.next()) {
          records.copyTo(writer);
        }
      }
    }
  }

  private RunWriter newResult() throws IOException {
    return sampler == null
        ? newSpill()
        : RunWriter.indexed(space.scratch().newPath("run"), sampler, space.counters());
  }

  private RunWriter newSpill() throws IOException {
    return new RunWriter(space.scratch().newPath("run"), partitions, space.counters());
  }
}
