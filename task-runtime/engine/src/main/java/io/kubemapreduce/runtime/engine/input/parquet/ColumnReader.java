package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.MalformedException.require;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column's values, and shows the levels of the next one. Whoever takes a value says which
 * levels it must have, so columns that disagree on the shape of a row are found out.
 */
final class ColumnReader implements FieldReader {
  private static final int ENDED = -1;

  private final SchemaNode node;
  private final ValueType type;
  private final RowCheck check;
  private final int maxDefinition;
  private final boolean repeats;
  private @Nullable Pages pages;
  private Pages.@Nullable Page page;
  private @Nullable Values values;
  private int leftInPage;
  private int nullsInPage;
  private int repetition;
  private int definition;

  ColumnReader(SchemaNode node, ValueType type, RowCheck check) {
    this.node = node;
    this.type = type;
    this.check = check;
    maxDefinition = node.definition();
    repeats = node.repetition() > 0;
  }

  SchemaNode node() {
    return node;
  }

  ValueType type() {
    return type;
  }

  int nextRepetition() {
    return repetition;
  }

  int nextDefinition() {
    return definition;
  }

  void startGroup(Pages columnPages) throws IOException {
    pages = columnPages;
    repetition = 0;
    definition = 0;
    try {
      advance();
    } catch (MalformedException e) {
      throw named(e);
    }
  }

  /** Requires that the row group's rows have used up its values. */
  void endGroup() {
    if (repetition != ENDED) {
      throw named(new MalformedException("it has more values than its rows hold"));
    }
  }

  @Override
  public @Nullable Object read(int expectedRepetition) throws IOException {
    if (definition != maxDefinition || repetition != expectedRepetition) {
      skipNull(expectedRepetition, node.isOptional() ? maxDefinition - 1 : maxDefinition);
      return null;
    }
    try {
      Object value = readValue();
      advance();
      return value;
    } catch (MalformedException e) {
      throw named(e);
    }
  }

  /** Moves past the entry that stands for a null or an empty list, here or further out. */
  void skipNull(int expectedRepetition, int expectedDefinition) throws IOException {
    try {
      require(repetition != ENDED, "it has fewer values than its rows need");
      require(
          repetition == expectedRepetition && definition == expectedDefinition,
          "its levels do not fit the schema or the other columns");
      nullsInPage++;
      advance();
    } catch (MalformedException e) {
      throw named(e);
    }
  }

  private @Nullable Object readValue() {
    Values cursor = values;
    if (cursor == null) {
      // Not before now, since a page of nulls may lack even the header of its encoding.
      cursor = requireNonNull(pages).valuesOf(requireNonNull(page));
      values = cursor;
    }
    cursor.next();
    try {
      return check.admit(cursor.length) ? cursor.value() : null;
    } catch (BadValueException e) {
      check.refuse("has, in the column " + node.path() + ", " + e.getMessage());
      return null;
    }
  }

  private void advance() throws IOException {
    Pages.Page current = leftInPage == 0 ? nextPage() : page;
    if (current == null) {
      repetition = ENDED;
      definition = ENDED;
      return;
    }
    leftInPage--;
    if (repeats) {
      repetition = current.repetitions().getAsInt();
    }
    if (maxDefinition > 0) {
      definition = current.definitions().getAsInt();
    }
  }

  private Pages.@Nullable Page nextPage() throws IOException {
    require(
        page == null || page.nulls() < 0 || page.nulls() == nullsInPage,
        "a page has another number of nulls than its header says");
    nullsInPage = 0;
    values = null;
    page = null; // Frees the old page before the new one is taken.
    page = requireNonNull(pages).next();
    leftInPage = page == null ? 0 : page.count();
    return page;
  }

  private MalformedException named(MalformedException fault) {
    return new MalformedException(
        "in the column " + node.path() + ", " + fault.getMessage(), fault);
  }
}
