package io.kubemapreduce.runtime.engine.input.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Writes what DuckDB will not: a file of one row group, with any schema, levels and headers. */
final class HandMadeFile {
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

  private final FileMetaData footer;
  private final RowGroup group;
  private final ByteArrayOutputStream data = new ByteArrayOutputStream();

  Encoding encoding = Encoding.PLAIN;
  Encoding levelEncoding = Encoding.RLE;
  CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
  UnaryOperator<byte[]> compressor = UnaryOperator.identity();
  Consumer<PageHeader> headerChange = header -> {};
  boolean isVersion2;

  /** Takes the one field of the root, depth first. */
  HandMadeFile(long rows, SchemaElement... field) {
    List<SchemaElement> schema = new ArrayList<>(List.of(field));
    schema.add(0, new SchemaElement("root").setNum_children(1));
    group = new RowGroup(new ArrayList<>(), 0, rows);
    footer = new FileMetaData(1, schema, rows, List.of(group));
    data.writeBytes(MAGIC);
  }

  static SchemaElement column(FieldRepetitionType repetition, Type type, String name) {
    return new SchemaElement(name).setRepetition_type(repetition).setType(type);
  }

  static SchemaElement group(FieldRepetitionType repetition, String name, int children) {
    return new SchemaElement(name).setRepetition_type(repetition).setNum_children(children);
  }

  static byte[] ints(int... values) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * values.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asIntBuffer().put(values);
    return bytes.array();
  }

  static byte[] longs(long... values) {
    ByteBuffer bytes = ByteBuffer.allocate(8 * values.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asLongBuffer().put(values);
    return bytes.array();
  }

  /** Takes a digit for each level, with the highest possible among them. */
  static byte[] levels(String digits) throws IOException {
    if (digits.isEmpty()) {
      return new byte[0];
    }
    int bitWidth = BytesUtils.getWidthFromMaxInt(digits.chars().max().orElseThrow() - '0');
    try (RunLengthBitPackingHybridEncoder encoder =
        new RunLengthBitPackingHybridEncoder(bitWidth, 64, 64, new HeapByteBufferAllocator())) {
      for (int i = 0; i < digits.length(); i++) {
        encoder.writeInt(digits.charAt(i) - '0');
      }
      return encoder.toBytes().toInputStream().readAllBytes();
    }
  }

  FileMetaData footer() {
    return footer;
  }

  ColumnMetaData lastColumn() {
    return Iterables.getLast(group.columns).meta_data;
  }

  /** Adds the next column, which is required. */
  HandMadeFile add(byte[] values) throws IOException {
    return add((int) group.num_rows, new byte[0], new byte[0], values);
  }

  HandMadeFile add(String repetitions, String definitions, byte[] values) throws IOException {
    return add(definitions.length(), levels(repetitions), levels(definitions), values);
  }

  HandMadeFile add(int count, byte[] repetitions, byte[] definitions, byte[] values)
      throws IOException {
    Type type =
        footer.schema.stream()
            .filter(SchemaElement::isSetType)
            .toList()
            .get(group.columns.size())
            .type;
    ColumnMetaData column =
        new ColumnMetaData(type, List.of(encoding), List.of(), codec, 0, 0, 0, data.size());
    group.columns.add(new ColumnChunk(0).setMeta_data(column));
    return addPage(count, repetitions, definitions, values);
  }

  HandMadeFile addPage(int count, byte[] repetitions, byte[] definitions, byte[] values)
      throws IOException {
    byte[] levels = Bytes.concat(framed(repetitions), framed(definitions));
    byte[] stored =
        isVersion2
            ? Bytes.concat(levels, compressor.apply(values))
            : compressor.apply(Bytes.concat(levels, values));
    PageHeader header =
        new PageHeader(PageType.DATA_PAGE, levels.length + values.length, stored.length);
    if (isVersion2) {
      header
          .setType(PageType.DATA_PAGE_V2)
          .setData_page_header_v2(
              new DataPageHeaderV2(
                  count, 0, count, encoding, definitions.length, repetitions.length));
    } else {
      header.setData_page_header(new DataPageHeader(count, encoding, levelEncoding, levelEncoding));
    }
    headerChange.accept(header);
    int start = data.size();
    Util.writePageHeader(header, data);
    data.writeBytes(stored);
    lastColumn().num_values += count;
    lastColumn().total_compressed_size += data.size() - start;
    lastColumn().total_uncompressed_size += levels.length + values.length;
    return this;
  }

  Path write(Path directory) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, bytes);
    return write(directory, data.toByteArray(), bytes.toByteArray());
  }

  static Path write(Path directory, byte[] data, byte[] footer) throws IOException {
    return Files.write(
        directory.resolve("made.parquet"), Bytes.concat(data, footer, ints(footer.length), MAGIC));
  }

  private byte[] framed(byte[] levels) {
    return isVersion2 || levels.length == 0 || levelEncoding != Encoding.RLE
        ? levels
        : Bytes.concat(ints(levels.length), levels);
  }
}
