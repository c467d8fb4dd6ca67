package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.MalformedException.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.kubemapreduce.runtime.engine.input.source.FileRanges;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;

/**
 * What the end of a file says of it. All of it is checked, so that every chunk of the file comes to
 * the same view of which row groups there are.
 *
 * @param groups those that have rows
 */
record Footer(SchemaNode schema, Times times, List<Footer.Group> groups) {
  private static final String MAGIC = "PAR1";
  private static final String ENCRYPTED_MAGIC = "PARE";
  private static final int MAGIC_BYTES = 4;
  private static final int TAIL_BYTES = Integer.BYTES + MAGIC_BYTES;

  /** A row group, and where it lies. */
  record Group(
      long firstRow, long rows, long startBytes, long endBytes, List<ColumnChunk> columns) {}

  static Footer read(FileRanges file, long fileBytes) throws IOException {
    require(fileBytes >= MAGIC_BYTES + TAIL_BYTES, "it is too short to have a footer");
    byte[] tail = read(file, fileBytes - TAIL_BYTES, new byte[TAIL_BYTES]);
    String magic = new String(tail, Integer.BYTES, MAGIC_BYTES, ISO_8859_1);
    if (magic.equals(ENCRYPTED_MAGIC)) {
      throw encrypted();
    }
    if (!magic.equals(MAGIC)) {
      throw new MalformedException(
          new String(read(file, 0, new byte[MAGIC_BYTES]), ISO_8859_1).equals(MAGIC)
              ? "it has no footer, so it was cut short or is still being written"
              : "it neither starts nor ends with PAR1, so it is of another format");
    }
    int length = PageBytes.intAt(tail, 0);
    long start = fileBytes - TAIL_BYTES - length;
    require(length > 0 && start >= MAGIC_BYTES, "its footer has an impossible length");
    byte[] bytes = read(file, start, new MemoryBudget("its footer").allocate(length));
    FileMetaData metadata = new FileMetaData();
    require(
        Thrift.read(metadata, new PageBytes(bytes, 0, length), "its footer"),
        "its footer is shorter than its content");
    if (metadata.isSetEncryption_algorithm()) {
      throw encrypted();
    }
    SchemaNode schema = SchemaNode.parse(metadata.schema);
    return new Footer(schema, timesOf(metadata), groupsOf(metadata, schema.columns(), start));
  }

  /** Some writers give a dictionary that is not there the offset 0. */
  static long startOf(ColumnMetaData column) {
    long dictionary = column.dictionary_page_offset;
    return dictionary > 0 ? Math.min(dictionary, column.data_page_offset) : column.data_page_offset;
  }

  private static byte[] read(FileRanges file, long start, byte[] bytes) throws IOException {
    file.readFully(start, bytes, 0, bytes.length);
    return bytes;
  }

  private static UnsupportedException encrypted() {
    return new UnsupportedException("it is encrypted, and only plain files can be read");
  }

  private static Times timesOf(FileMetaData metadata) {
    Map<String, String> values = new HashMap<>();
    if (metadata.isSetKey_value_metadata()) {
      for (KeyValue entry : metadata.key_value_metadata) {
        values.put(entry.key, entry.value);
      }
    }
    return new Times(values);
  }

  private static List<Group> groupsOf(
      FileMetaData metadata, List<SchemaNode> columns, long dataEnd) {
    String disagree = "its footer and its row groups disagree on the number of rows";
    List<Group> groups = new ArrayList<>();
    long rows = 0;
    for (RowGroup group : metadata.row_groups) {
      require(group.num_rows >= 0 && group.num_rows <= metadata.num_rows - rows, disagree);
      if (group.num_rows > 0) {
        groups.add(check(group, rows, columns, dataEnd));
      } else {
        for (ColumnChunk chunk : group.columns) {
          require(!chunk.isSetMeta_data() || chunk.meta_data.num_values == 0, disagree);
        }
      }
      rows += group.num_rows;
    }
    require(rows == metadata.num_rows, disagree);
    return groups;
  }

  private static Group check(
      RowGroup group, long firstRow, List<SchemaNode> columns, long dataEnd) {
    require(
        !columns.isEmpty() && group.columns.size() == columns.size(),
        "a row group does not have the columns of the schema");
    long groupStart = dataEnd;
    long groupEnd = 0;
    for (SchemaNode column : columns) {
      ColumnChunk chunk = group.columns.get(column.column());
      if (chunk.isSetFile_path() && !chunk.file_path.isEmpty()) {
        throw new UnsupportedException("it is a summary, whose columns are in other files");
      }
      ColumnMetaData metadata = chunk.meta_data;
      requireOf(
          column,
          metadata != null && metadata.type == column.element().type,
          "another type than the schema does");
      long start = startOf(metadata);
      long length = metadata.total_compressed_size;
      requireOf(
          column,
          start >= MAGIC_BYTES && length > 0 && length <= dataEnd - start,
          "a place outside the file's data");
      requireOf(
          column,
          column.repetition() == 0
              ? metadata.num_values == group.num_rows
              : metadata.num_values >= group.num_rows,
          "a number of values that does not fit its rows");
      groupStart = Math.min(groupStart, start);
      groupEnd = Math.max(groupEnd, start + length);
    }
    return new Group(firstRow, group.num_rows, groupStart, groupEnd, group.columns);
  }

  private static void requireOf(SchemaNode column, boolean isSound, String fault) {
    if (!isSound) {
      throw new MalformedException("a row group gives the column " + column.path() + " " + fault);
    }
  }
}
