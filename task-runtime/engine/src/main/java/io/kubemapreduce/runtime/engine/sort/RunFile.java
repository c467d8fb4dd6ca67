package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.runtime.model.shuffle.KeyRange;
import io.kubemapreduce.runtime.model.shuffle.Slice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * A file of sorted partitions: a spill, or a map's output. Numbers are big-endian.
 *
 * <pre>
 * file   = block* entry* footer
 * block  = length:int32 ~length:int32 crc:int32 record*    of one partition; see RecordView
 * entry  = start:int64 end:int64 crc:int32                 a partition's range of blocks
 * footer = partitions:int32 "KMR1"
 * </pre>
 *
 * <p>A block's length stands twice, so that damage to it is seen before memory is set aside.
 * Checksums are CRC32C. Each entry has its own, which also covers its number, so that serving a
 * partition takes the same three reads however many there are.
 */
public final class RunFile {
  static final int BLOCK_HEADER_BYTES = 3 * Integer.BYTES;
  private static final int ENTRY_BYTES = 2 * Long.BYTES + Integer.BYTES;
  private static final int FOOTER_BYTES = 2 * Integer.BYTES;
  private static final int MAGIC = 0x4B4D5231;

  private RunFile() {}

  /** Looks a partition up in a file's index. */
  public static Segment segment(Path file, int partition) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      Segment whole = new Segment(file, 0, channel.size());
      ByteBuffer footer =
          read(channel, whole, whole.endBytes() - FOOTER_BYTES, ByteBuffer.allocate(FOOTER_BYTES));
      int partitions = footer.getInt();
      if (footer.getInt() != MAGIC || partition < 0 || partition >= partitions) {
        throw new CorruptRunException(whole, "its index has no partition " + partition);
      }
      long entryStart =
          whole.endBytes() - FOOTER_BYTES - (long) (partitions - partition) * ENTRY_BYTES;
      ByteBuffer entry = read(channel, whole, entryStart, ByteBuffer.allocate(ENTRY_BYTES));
      long start = entry.getLong();
      long end = entry.getLong();
      if (entry.getInt() != entryChecksum(partition, start, end)
          || start < 0
          || end < start
          || end > entryStart) {
        throw new CorruptRunException(
            whole, "the index entry of partition " + partition + " is wrong");
      }
      return new Segment(file, start, end);
    }
  }

  /** Returns the entries and the footer of a file whose partitions end at these offsets. */
  static ByteBuffer index(long[] partitionEnds) {
    ByteBuffer index = ByteBuffer.allocate(partitionEnds.length * ENTRY_BYTES + FOOTER_BYTES);
    long start = 0;
    for (int partition = 0; partition < partitionEnds.length; partition++) {
      long end = partitionEnds[partition];
      index.putLong(start).putLong(end).putInt(entryChecksum(partition, start, end));
      start = end;
    }
    return index.putInt(partitionEnds.length).putInt(MAGIC).flip();
  }

  /** Fills a buffer from a position, which must leave room for that inside the segment. */
  static ByteBuffer read(FileChannel channel, Segment within, long position, ByteBuffer buffer)
      throws IOException {
    boolean fits =
        position >= within.startBytes() && position + buffer.limit() <= within.endBytes();
    while (buffer.hasRemaining()) {
      if (!fits || channel.read(buffer, position + buffer.position()) < 0) {
        throw new CorruptRunException(within, "it ends too soon");
      }
    }
    return buffer.flip();
  }

  static int checksum(byte[] bytes, int start, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, start, length);
    return (int) crc.getValue();
  }

  private static int entryChecksum(int partition, long start, long end) {
    byte[] covered =
        ByteBuffer.allocate(ENTRY_BYTES).putInt(partition).putLong(start).putLong(end).array();
    return checksum(covered, 0, covered.length);
  }

  /** Returns the blocks of a run that hold a slice. */
  public static Segment find(Slice slice, Path run) throws IOException {
    return slice.keys().equals(KeyRange.ALL)
        ? segment(run, slice.partition())
        : RangeIndex.find(run, slice.keys());
  }
}
