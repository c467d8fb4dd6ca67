package io.kubemapreduce.runtime.engine.output.parquet;

import io.kubemapreduce.api.ByteSink;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A stream as the file that Parquet's writer wants. That writer lists a column's encodings in the
 * order of their identity hashes, so they are sorted here, and every attempt writes the same bytes.
 */
final class StableFile extends PositionOutputStream implements OutputFile {
  private static final int BUFFER_BYTES = 64 << 10;

  /** The footer's length, and the magic number. */
  private static final int TRAILER_BYTES = 8;

  private final OutputStream stored;
  private OutputStream out;
  private long position;

  StableFile(OutputStream stored) {
    this.stored = new BufferedOutputStream(stored, BUFFER_BYTES);
    out = this.stored;
  }

  /** Has the writer end the file. The stream below stays open. */
  void end(ParquetFileWriter writer) throws IOException {
    ByteSink tail = new ByteSink();
    out = tail;
    writer.end(Map.of());

    int footerEnd = tail.length() - TRAILER_BYTES;
    int footerBytes =
        ByteBuffer.wrap(tail.array()).order(ByteOrder.LITTLE_ENDIAN).getInt(footerEnd);
    int footerStart = footerEnd - footerBytes;
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(tail.array(), footerStart, footerBytes));
    for (RowGroup group : footer.getRow_groups()) {
      for (ColumnChunk column : group.getColumns()) {
        Collections.sort(column.getMeta_data().getEncodings());
        dropBoundsBesideNan(column.getMeta_data().getStatistics());
      }
    }
    tail.truncate(footerStart);
    Util.writeFileMetaData(footer, tail);
    tail.writeInt(Integer.reverseBytes(tail.length() - footerStart));
    tail.write(ParquetFileWriter.MAGIC);
    stored.write(tail.array(), 0, tail.length());
    stored.flush();
  }

  /** DuckDB 1.5, for one, would go by them, and skip the rows whose NaN a query asks for. */
  private static void dropBoundsBesideNan(@Nullable Statistics statistics) {
    if (statistics != null && statistics.getNan_count() > 0) {
      statistics.unsetMin();
      statistics.unsetMax();
      statistics.unsetMin_value();
      statistics.unsetMax_value();
    }
  }

  @Override
  public void write(int value) throws IOException {
    out.write(value);
    position++;
  }

  @Override
  public void write(byte[] bytes, int start, int length) throws IOException {
    out.write(bytes, start, length);
    position += length;
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) {
    return this;
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) {
    return this;
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
