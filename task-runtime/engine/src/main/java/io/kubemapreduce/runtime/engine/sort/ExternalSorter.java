package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.shuffle.KeyRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes any amount of records, spills them whenever memory is full, and gives one sorted run. */
public final class ExternalSorter implements RecordSink {

  private static final int MAX_BATCH_BYTES = 16 << 10;

  private final SortSpace space;
  private final int partitions;
  private final KeyPartitioner partitioner;
  private final @Nullable Fold fold;
  private final SortBuffer buffer;
  private final RecordBatch batch;
  private final long limitBytes;

  /** A larger record is not copied into the buffer, but spilled alone. */
  private final long maxBufferedBytes;

  private final List<Run> spills = new ArrayList<>();
  private long addedRecords;
  private long addedBytes;
  private @Nullable KeySampler sampler;
  private @Nullable RunDestination destination;

  public ExternalSorter(
      SortSpace space, int partitions, KeyPartitioner partitioner, @Nullable Fold fold) {
    this(space, partitions, partitioner, fold, newBuffer(space, fold));
  }

  private ExternalSorter(
      SortSpace space,
      int partitions,
      KeyPartitioner partitioner,
      @Nullable Fold fold,
      SortBuffer buffer) {
    this.space = space;
    this.partitions = partitions;
    this.partitioner = partitioner;
    this.fold = fold;
    this.buffer = buffer;
    limitBytes = space.memory().limitBytes();
    maxBufferedBytes = Math.max(Bytes.LARGE_RECORD_BYTES, limitBytes / 8);
    batch = new RecordBatch((int) Math.min(MAX_BATCH_BYTES, limitBytes / 16), this::addFullBatch);
  }

  /** Returns a sorter whose run can be cut into {@link KeyRange}s. */
  public static ExternalSorter forTotalOrder(
      SortSpace space, KeySampler sampler, @Nullable Fold fold) {
    ExternalSorter sorter = new ExternalSorter(space, 1, KeyPartitioner.HASH, fold);
    sorter.sampler = sampler;
    return sorter;
  }

  /**
   * Returns a sorter for keys that are likely to repeat, to be ended by {@link #finishUnwritten}.
   * Where the space's order ties different keys, their bytes decide: their arrival would depend on
   * when the memory was full.
   */
  public static ExternalSorter forCombiner(
      SortSpace space, int partitions, KeyPartitioner partitioner) {
    SortSpace ordered = space.withOrder(space.order() == null ? null : space.order().thenByBytes());
    return new ExternalSorter(ordered, partitions, partitioner, null, new GroupingBuffer(ordered));
  }

  /**
   * Makes its run the task's output, which nothing here reads again and which may thus have no
   * file.
   */
  public ExternalSorter forShuffle() {
    destination = space.destination();
    return this;
  }

  @Override
  public void add(byte[] bytes, int start, int keyLength, int valueLength) throws IOException {
    if (keyLength + valueLength > maxBufferedBytes) {
      spillAlone(bytes, start, keyLength, valueLength);
      return;
    }
    ByteSink record = batch.begin();
    record.write(bytes, start, keyLength + valueLength);
    batch.end(record.length() - valueLength);
  }

  /**
   * Returns where records can be encoded in place. Whoever writes many holds it, which saves each a
   * step.
   */
  public RecordBatch batch() {
    return batch;
  }

  /** As {@link #finish}, and counts what was added as a mapper's output. */
  public Run finishMapOutput() throws IOException {
    Run run = finish();
    countAsMapOutput();
    Counters counters = space.counters();
    if (fold != null) {
      counters.add(EngineCounter.COMBINE_INPUT_RECORDS, addedRecords);
      counters.add(EngineCounter.COMBINE_OUTPUT_RECORDS, run.records());
    }
    return run;
  }

  /** Counts all that was added, once the sorter has finished. */
  public void countAsMapOutput() {
    space.counters().add(EngineCounter.MAP_OUTPUT_RECORDS, addedRecords);
    space.counters().add(EngineCounter.MAP_OUTPUT_BYTES, addedBytes);
  }

  /**
   * Returns the records from memory, if that leaves a quarter of it for the next sorter, or else
   * from the spills.
   */
  public SortedPartitions finishUnwritten() throws IOException {
    addBatch();
    if (buffer instanceof GroupingBuffer groups
        && spills.isEmpty()
        && buffer.neededBytes() <= limitBytes - limitBytes / 4) {
      return groups.sorted(partitioner, partitions);
    }
    spill();
    return new SpilledPartitions(spills, space);
  }

  /** Returns all the records as one run, and frees the memory. */
  public Run finish() throws IOException {
    addBatch();
    LastRun last = new LastRun(space, partitions, sampler, destination);
    if (spills.isEmpty()) {
      int[] partitionEnds = buffer.sort(partitioner, partitions);
      Run run = last.streamOrWrite(writer -> buffer.writeTo(writer, partitionEnds));
      buffer.clear();
      return run;
    }
    spill();
    try (SortedPartitions spilled = new SpilledPartitions(spills, space)) {
      Threads.Action<RunWriter> merge = writer -> mergeSpills(spilled, writer);
      boolean runsUserCode = fold != null || space.order() != null;
      return runsUserCode ? last.write(merge) : last.streamOrWrite(merge);
    }
  }

  private static SortBuffer newBuffer(SortSpace space, @Nullable Fold fold) {
    if (fold instanceof NumberFold numbers) {
      return new NumberFoldingBuffer(space, numbers);
    }
    return fold == null ? new SortBuffer(space) : new FoldingBuffer(space, fold);
  }

  /**
   * A large record fills a batch, so only the last can be one. The launchers keep this method from
   * being inlined, so that a mapper's whole path to the batch is, and needs no object for each key.
   */
  private void addFullBatch() throws IOException {
    int last = batch.count() - 1;
    if (batch.keyLength(last) + batch.valueLength(last) <= maxBufferedBytes) {
      addBatch();
      return;
    }
    batch.dropLast();
    spillAlone(batch.bytes(), batch.start(last), batch.keyLength(last), batch.valueLength(last));
    batch.shrink();
  }

  /** Earlier records are spilled first, so that equal keys keep their order. */
  private void spillAlone(byte[] bytes, int start, int keyLength, int valueLength)
      throws IOException {
    addBatch();
    if (buffer.neededBytes() > 0) {
      spill();
    }
    space.memory().dropFreePages();
    int home = partitions == 1 ? 0 : partitioner.partition(bytes, start, keyLength, partitions);
    try (RunWriter writer = newSpill()) {
      for (int partition = 0; partition < partitions; partition++) {
        if (partition == home) {
          writer.add(bytes, start, keyLength, valueLength);
        }
        writer.endPartition();
      }
      spills.add(writer.finish());
    }
    addedRecords++;
    addedBytes += keyLength + valueLength;
  }

  private void addBatch() throws IOException {
    if (batch.count() > 0 && buffer.neededBytes() > limitBytes) {
      spill();
      space.counters().add(EngineCounter.MEMORY_SPILLS, 1);
    }
    buffer.addAll(batch);
    addedRecords += batch.count();
    addedBytes += batch.totalBytes();
    batch.clear();
    space.counters().noteProgress();
  }

  private void spill() throws IOException {
    try (RunWriter writer = newSpill()) {
      buffer.writeTo(writer, buffer.sort(partitioner, partitions));
      spills.add(writer.finish());
    }
    buffer.clear();
  }

  private void mergeSpills(SortedPartitions spilled, RunWriter writer) throws IOException {
    for (int partition = 0; partition < partitions; partition++) {
      mergeSpills(spilled, partition, writer);
      writer.endPartition();
    }
  }

  private void mergeSpills(SortedPartitions spilled, int partition, RunWriter writer)
      throws IOException {
    try (RecordCursor records = spilled.open(partition)) {
      if (fold != null) {
        new SortedFolder(fold).copy(records, writer);
      } else {
        while (records.next()) {
          records.copyTo(writer);
        }
      }
    }
  }

  private RunWriter newSpill() throws IOException {
    return new RunWriter(space.scratch().newPath("run"), partitions, space.counters());
  }
}
