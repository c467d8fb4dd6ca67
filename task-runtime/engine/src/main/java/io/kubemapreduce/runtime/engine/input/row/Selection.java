package io.kubemapreduce.runtime.engine.input.row;

import com.google.common.collect.Maps;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import java.util.List;
import java.util.Map;

/**
 * The columns that a job takes from each record.
 *
 * @param listed {@code spec.input.columns}, each of which the job gets even from a record that
 *     lacks it
 * @param expected those of them that some of the input must have
 * @param required those that every record must have
 * @param wanted what is to be read
 */
public record Selection(
    List<String> listed, List<String> expected, List<String> required, Columns wanted) {
  private static final String MAY_BE_ABSENT = "?";

  public static Selection of(InputFormat format) {
    List<String> given = format.options().columns();
    if (given.isEmpty()) {
      return format
          .boundColumns()
          .map(Selection::ofRecordClass)
          .orElse(new Selection(given, given, given, Columns.ALL));
    }
    List<String> listed =
        given.stream()
            .map(name -> name.endsWith(MAY_BE_ABSENT) ? name.substring(0, name.length() - 1) : name)
            .toList();
    List<String> expected = given.stream().filter(name -> !name.endsWith(MAY_BE_ABSENT)).toList();
    // A CSV file that lacks a name has more likely lost its header than a column.
    boolean isCsv = format.name().equals(InputFormat.CSV);
    return new Selection(
        listed,
        expected,
        isCsv ? expected : List.of(),
        Columns.of(listed.stream().distinct().toList()));
  }

  private static Selection ofRecordClass(Map<String, Boolean> mayBeAbsent) {
    List<String> names = List.copyOf(mayBeAbsent.keySet());
    return new Selection(
        List.of(),
        List.of(),
        List.copyOf(Maps.filterValues(mayBeAbsent, may -> !may).keySet()),
        Columns.of(names));
  }
}
