package io.kubemapreduce.runtime.engine.sort;

import static com.google.common.base.Preconditions.checkState;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@link RunFile}: the records of each partition in turn, in the order in which they are
 * to be read.
 */
public final class RunWriter implements RecordSink, Closeable {
  /** Only a block of one record is larger. */
  static final int BLOCK_BYTES = 64 << 10;

  private final Path file;
  private final Counters counters;
  private final OutputStream out;
  private final long[] partitionEnds;
  private final byte[] block = new byte[BLOCK_BYTES];
  private int blockEnd = RunFile.BLOCK_HEADER_BYTES;
  private int partition;
  private long writtenBytes;
  private long records;
  private long digest;
  private int lastRecord;
  private @Nullable KeySampler sampler;
  private @Nullable RangeIndex rangeIndex;

  public RunWriter(Path file, int partitions, Counters counters) throws IOException {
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
    if (sampler != null) {
      sampler.see(bytes, start, keyLength, valueLength);
    }
    records++;
    int needed = RecordView.MAX_HEADER_BYTES + keyLength + valueLength;
    if (needed > BLOCK_BYTES - blockEnd) {
      endBlock();
      if (needed > BLOCK_BYTES - blockEnd) {
        writeBlockOfOne(bytes, start, keyLength, valueLength);
        return;
      }
    }
    lastRecord = blockEnd;
    blockEnd = RecordView.store(bytes, start, keyLength, valueLength, block, blockEnd);
  }

  public void endPartition() throws IOException {
    endBlock();
    partitionEnds[partition++] = writtenBytes;
  }

  public Run finish() throws IOException {
    checkState(partition == partitions(), "only %s partitions were written", partition);
    long given = records;
    if (sampler != null && rangeIndex != null) {
      writeIndex(sampler, rangeIndex);
    }
    out.write(RunFile.index(partitionEnds).array());
    out.close();
    counters.add(EngineCounter.SPILLED_RECORDS, given);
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
    writeBlock(length, RunFile.checksum(block, RunFile.BLOCK_HEADER_BYTES, length));
  }

  /** Writes a record that no block has room for from where it is. */
  private void writeBlockOfOne(byte[] bytes, int start, int keyLength, int valueLength)
      throws IOException {
    if (rangeIndex != null) {
      rangeIndex.addBlockOfOne(writtenBytes, bytes, start, keyLength);
    }
    blockEnd = RecordView.storeHeader(keyLength, valueLength, block, blockEnd);
    int headerLength = blockEnd - RunFile.BLOCK_HEADER_BYTES;
    int length = keyLength + valueLength;
    CRC32C checksum = new CRC32C();
    checksum.update(block, RunFile.BLOCK_HEADER_BYTES, headerLength);
    checksum.update(bytes, start, length);
    writeBlock(headerLength + length, (int) checksum.getValue());
    // A channel copies all that it is given at once to native memory.
    for (int done = 0; done < length; done += BLOCK_BYTES) {
      out.write(bytes, start + done, Math.min(BLOCK_BYTES, length - done));
    }
  }

  /** Writes as much of a block as the buffer holds. */
  private void writeBlock(int length, int checksum) throws IOException {
    ByteBuffer.wrap(block).putInt(length).putInt(~length).putInt(checksum);
    out.write(block, 0, blockEnd);
    digest = Bytes.mix(Bytes.mix(digest + partition) + ((long) length << 32) + checksum);
    writtenBytes += RunFile.BLOCK_HEADER_BYTES + length;
    blockEnd = RunFile.BLOCK_HEADER_BYTES;
    counters.noteProgress();
  }
}
