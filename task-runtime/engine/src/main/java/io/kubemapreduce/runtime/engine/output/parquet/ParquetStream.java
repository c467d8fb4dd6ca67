package io.kubemapreduce.runtime.engine.output.parquet;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.primitives.Ints;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.output.column.Column;
import io.kubemapreduce.runtime.model.plan.OutputCompression;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Takes {@link PackedRows}, cut anywhere, and writes a Parquet file. Only the rows decide where its
 * pages and row groups end. Closing it ends the file, and leaves the stream below open.
 */
public final class ParquetStream extends OutputStream {
  /** A row group waits in the heap, compressed, until it is whole. */
  private static final long ROW_GROUP_BYTES = 32 << 20;

  /** A file that compresses well can still be shared among its readers. */
  private static final int ROW_GROUP_ROWS = 1 << 20;

  private static final int BYTES_PER_SIZE_CHECK = 256 << 10;

  /** The columns share these. A dictionary takes several times its size in the heap. */
  private static final int ALL_PAGES_BYTES = 8 << 20;

  private static final int ALL_DICTIONARIES_BYTES = 2 << 20;
  private static final int MIN_PAGE_BYTES = 4 << 10;
  private static final int MAX_PAGE_BYTES = 1 << 20;

  private final MessageType schema;
  private final ParquetProperties properties;
  private final PageCompressor compressor;
  private final StableFile file;
  private final ParquetFileWriter writer;
  private final ByteSink pending = new ByteSink();
  private @Nullable RowGroup group;

  private ParquetStream(List<Column> columns, OutputCompression compression, OutputStream stored)
      throws IOException {
    schema = ParquetSchema.of(columns);
    properties =
        ParquetProperties.builder()
            .withPageSize(shareOf(ALL_PAGES_BYTES))
            .withDictionaryPageSize(shareOf(ALL_DICTIONARIES_BYTES))
            .withMinRowCountForPageSizeCheck(1)
            .build();
    compressor = new PageCompressor(compression);
    file = new StableFile(stored);
    writer =
        new ParquetFileWriter(
            file,
            schema,
            ParquetFileWriter.Mode.CREATE,
            ROW_GROUP_BYTES,
            /* maxPaddingSize= */ 0,
            properties.getColumnIndexTruncateLength(),
            properties.getStatisticsTruncateLength(),
            /* pageWriteChecksumEnabled= */ true);
    writer.start();
  }

  /** Returns a plain stream, so that a caller loads this class only when it gets here. */
  public static OutputStream open(
      List<Column> columns, OutputCompression compression, OutputStream stored) throws IOException {
    return new ParquetStream(columns, compression, stored);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int start, int length) throws IOException {
    pending.write(bytes, start, length);
    ByteBuffer rows = ByteBuffer.wrap(pending.array(), 0, pending.length());
    while (rows.remaining() >= Integer.BYTES
        && rows.remaining() - Integer.BYTES >= rows.getInt(rows.position())) {
      if (group == null) {
        group = new RowGroup();
      }
      if (group.addAndIsFull(rows)) {
        endGroup();
      }
    }
    System.arraycopy(pending.array(), rows.position(), pending.array(), 0, rows.remaining());
    pending.truncate(rows.remaining());
  }

  @Override
  public void close() throws IOException {
    checkState(pending.length() == 0, "the last row is cut short");
    endGroup();
    file.end(writer);
  }

  private void endGroup() throws IOException {
    if (group != null) {
      group.write();
      group = null;
    }
  }

  private int shareOf(int totalBytes) {
    return Ints.constrainToRange(
        totalBytes / schema.getColumns().size(), MIN_PAGE_BYTES, MAX_PAGE_BYTES);
  }

  private final class RowGroup {
    private final ColumnChunkPageWriteStore pages =
        ColumnChunkPageWriteStore.builder()
            .withCompressorProvider(column -> compressor)
            .withSchema(schema)
            .withAllocator(properties.getAllocator())
            .withColumnIndexTruncateLength(properties.getColumnIndexTruncateLength())
            .withPageWriteChecksumEnabled(true)
            .build();
    private final ColumnWriteStore columns = properties.newColumnWriteStore(schema, pages, pages);
    private final RecordConsumer consumer =
        new ColumnIOFactory().getColumnIO(schema).getRecordWriter(columns);
    private int rows;
    private long uncheckedBytes;

    boolean addAndIsFull(ByteBuffer packed) {
      uncheckedBytes += packed.getInt();
      consumer.startMessage();
      PackedRows.unpackGroup(schema, packed, consumer);
      consumer.endMessage();
      if (++rows == ROW_GROUP_ROWS) {
        return true;
      }
      if (uncheckedBytes < BYTES_PER_SIZE_CHECK) {
        return false;
      }
      uncheckedBytes = 0;
      return columns.getBufferedSize() >= ROW_GROUP_BYTES;
    }

    void write() throws IOException {
      try (pages;
          columns) {
        consumer.flush();
        writer.startBlock(rows);
        columns.flush();
        pages.flushToFileWriter(writer);
        writer.endBlock();
      }
    }
  }
}
