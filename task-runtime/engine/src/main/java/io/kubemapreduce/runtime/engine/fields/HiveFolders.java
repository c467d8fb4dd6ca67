package io.kubemapreduce.runtime.engine.fields;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.model.file.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Folders named {@code NAME=VALUE}, with Hive's escapes. */
public final class HiveFolders {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final CharMatcher ESCAPED =
      CharMatcher.inRange('\0', '\37').or(CharMatcher.anyOf("\"#%'*/:=?\\\177{[]^"));
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

  private HiveFolders() {}

  /** Returns the folder of a value. As in Hive, an empty one is null. */
  public static String name(String column, @Nullable Text value) {
    return escape(column)
        + "="
        + (value == null || value.isEmpty() ? NULL : escape(value.toString()));
  }

  /**
   * Returns the columns that the folders of a file's path stand for. Of two with one name, the
   * inner one counts.
   */
  public static Row columnsOf(String relativePath) {
    Map<String, @Nullable Text> columns = new LinkedHashMap<>();
    List<String> names = Location.namesOf(relativePath);
    for (String folder : names.subList(0, Math.max(0, names.size() - 1))) {
      int equals = folder.indexOf('=');
      if (equals > 0) {
        String value = folder.substring(equals + 1);
        columns.put(
            unescape(folder.substring(0, equals)).toString(),
            value.equals(NULL) ? null : unescape(value));
      }
    }
    return new Row(List.copyOf(columns.keySet()), new ArrayList<>(columns.values()));
  }

  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    text.chars()
        .forEach(
            next ->
                escaped.append(
                    ESCAPED.matches((char) next)
                        ? "%%%02X".formatted(next)
                        : String.valueOf((char) next)));
    return escaped.toString();
  }

  /**
   * Goes by bytes, since pyarrow and DuckDB escape each byte of UTF-8. URLDecoder would refuse a
   * lone % and change a +.
   */
  private static Text unescape(String text) {
    String bytes = new String(text.getBytes(UTF_8), ISO_8859_1);
    return Text.copyOf(
        ESCAPE
            .matcher(bytes)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(escape.group(1), 16))))
            .getBytes(ISO_8859_1));
  }
}
