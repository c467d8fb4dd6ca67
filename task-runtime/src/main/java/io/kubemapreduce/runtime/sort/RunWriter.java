package io.kubemapreduce.runtime.sort;

import static com.google.common.base.Preconditions.checkState;

import io.kubemapreduce.runtime.task.Counters;
import io.kubemapreduce.runtime.task.Tally;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Writes a {@link RunFile}: the records of each partition in turn, already in order. */
final class RunWriter implements RecordSink, Closeable {
  private static final int BLOCK_BYTES = 64 << 10;

  private final Path file;
  private final Counters counters;
  private final OutputStream out;
  private final long[] partitionEnds;
  private byte[] block = new byte[BLOCK_BYTES];
  private int blockEnd = RunFile.BLOCK_HEADER_BYTES;
  private int partition;
  private long writtenBytes;
  private long records;
  private long digest;
  private int lastRecord;
  private @Nullable KeySampler sampler;
  private @Nullable RangeIndex rangeIndex;

  RunWriter(Path file, int partitions, Counters counters) throws IOException {
    this.file = file;
    this.counters = counters;
    // Full blocks pass straight through the buffer; it gathers those of tiny partitions.
    out = new BufferedOutputStream(Files.newOutputStream(file), BLOCK_BYTES / 2);
    partitionEnds = new long[partitions];
  }

  /** Returns a writer for a run with a {@link RangeIndex}, to be given one partition. */
  static RunWriter indexed(Path file, KeySampler sampler, Counters counters) throws IOException {
    RunWriter writer = new RunWriter(file, RangeIndex.PARTITIONS, counters);
    writer.sampler = sampler;
    writer.rangeIndex = new RangeIndex();
    return writer;
  }

  /** Returns how many partitions it must be given. */
  int partitions() {
    return rangeIndex != null ? 1 : partitionEnds.length;
  }

  @Override
  public void add(byte[] bytes, int start, int keyLength, int valueLength) throws IOException {
    int needed = RecordView.MAX_HEADER_BYTES + keyLength + valueLength;
    if (needed > BLOCK_BYTES - blockEnd) {
      endBlock();
      if (needed > block.length - blockEnd) {
        block = new byte[blockEnd + needed];
      }
    }
    if (sampler != null) {
      sampler.see(bytes, start, keyLength, valueLength);
    }
    lastRecord = blockEnd;
    blockEnd = RecordView.store(bytes, start, keyLength, valueLength, block, blockEnd);
    records++;
  }

  void endPartition() throws IOException {
    endBlock();
    partitionEnds[partition++] = writtenBytes;
  }

  Run finish() throws IOException {
    checkState(partition == partitions(), "only %s partitions were written", partition);
    long given = records;
    if (sampler != null && rangeIndex != null) {
      writeIndex(sampler, rangeIndex);
    }
    out.write(RunFile.index(partitionEnds).array());
    out.close();
    counters.add(Tally.SPILLED_RECORDS, given);
    return new Run(file, writtenBytes, given, digest);
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  private void writeIndex(KeySampler samples, RangeIndex index) throws IOException {
    sampler = null;
    rangeIndex = null;
    samples.writeTo(this);
    endPartition();
    index.writeFences(this);
    endPartition();
  }

  private void endBlock() throws IOException {
    int length = blockEnd - RunFile.BLOCK_HEADER_BYTES;
    if (length == 0) {
      return;
    }
    if (rangeIndex != null) {
      rangeIndex.addBlock(writtenBytes, block, RunFile.BLOCK_HEADER_BYTES, lastRecord);
    }
    int checksum = RunFile.checksum(block, RunFile.BLOCK_HEADER_BYTES, length);
    ByteBuffer.wrap(block).putInt(length).putInt(~length).putInt(checksum);
    out.write(block, 0, blockEnd);
    digest = Bytes.mix(Bytes.mix(digest + partition) + ((long) length << 32) + checksum);
    writtenBytes += blockEnd;
    blockEnd = RunFile.BLOCK_HEADER_BYTES;
    counters.showLife();
  }
}
