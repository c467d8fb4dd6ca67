package io.kubemapreduce.api;

import java.util.List;

/**
 * A row of a CSV file.
 *
 * @param header the columns' names in the row's own file; empty unless {@code spec.input.header} is
 *     true
 * @param fields the values, without their quotes
 */
public record Row(List<String> header, List<Text> fields) {
  /** Returns a field by its position, from 0. */
  public Text get(int index) {
    return fields.get(index);
  }

  /** Returns a field by its name in the header. */
  public Text get(String column) {
    int index = header.indexOf(column);
    if (index < 0 || index != header.lastIndexOf(column)) {
      throw new IllegalArgumentException(
          header.isEmpty()
              ? "columns have names only if spec.input.header is true"
              : "the header " + header + " must have exactly one column " + column);
    }
    return fields.get(index);
  }
}
