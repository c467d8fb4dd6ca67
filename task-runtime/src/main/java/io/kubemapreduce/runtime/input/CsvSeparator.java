package io.kubemapreduce.runtime.input;

import com.google.common.base.CharMatcher;
import io.kubemapreduce.runtime.storage.Location;
import io.kubemapreduce.runtime.task.FatalException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Settles a CSV file's separator from its first line. */
final class CsvSeparator {
  /** The line with which spreadsheets declare it. */
  private static final Pattern DECLARATION = Pattern.compile("sep=([\\x00-\\x7F&&[^\"]])");

  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*(\"|$)");
  private static final Pattern DECIMAL_COMMA = Pattern.compile("(?<=\\d),(?=\\d)");
  private static final List<Character> OTHERS = List.of(';', '\t', '|');

  private CsvSeparator() {}

  static Optional<Byte> declaredBy(String firstLine) {
    Matcher declaration = DECLARATION.matcher(firstLine);
    return declaration.matches()
        ? Optional.of((byte) declaration.group(1).charAt(0))
        : Optional.empty();
  }

  /** Refuses to assume commas where something else is more frequent. */
  static void requireCommas(String firstRow, Location file) {
    String bare = DECIMAL_COMMA.matcher(QUOTED.matcher(firstRow).replaceAll("")).replaceAll("");
    for (char other : OTHERS) {
      if (CharMatcher.is(other).countIn(bare) > CharMatcher.is(',').countIn(bare)) {
        throw new FatalException(
            "The fields of %s seem to be separated by \"%s\"; set spec.input.separator to that, or to \",\" if they are not."
                .formatted(file, other == '\t' ? "\\t" : other));
      }
    }
  }
}
