package io.kubemapreduce.runtime.engine.input.row;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.runtime.engine.fields.JsonValues;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Moves over the records of one chunk, in a format that names their fields. */
public interface RowReader extends Closeable {
  /**
   * Moves to the next record, at first to the first. Returns false at the end.
   *
   * @throws BadRecordException once it has moved past that record
   * @throws DamagedFileException if it cannot go on
   */
  boolean next() throws IOException;

  /** Returns at least those of the wanted fields that the record has, with their nesting. */
  Row row();

  /** Returns the record's key, as a Java mapper gets it. */
  long key();

  /** Says where in its file the record is, such as "row 12". */
  String place();

  /**
   * Returns the dotted names of all of the file's fields, with {@code NAME.*} for what a map holds,
   * unless each record has its own.
   */
  Optional<List<String>> schema();

  /** Returns the names of all of the present record's fields, wanted or not. */
  default List<String> names() {
    return schema().orElseThrow();
  }

  /** Appends the record as a line of JSON, without the line feed. */
  default void writeJson(ByteSink out) {
    JsonValues.write(row(), out);
  }

  @Override
  default void close() throws IOException {}
}
