package io.kubemapreduce.runtime.engine.input.warc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.netpreserve.jwarc.MessageHeaders;
import org.netpreserve.jwarc.WarcParser;

/** The headers of a WARC record or an HTTP message, with a character for each byte. */
record Headers(MessageHeaders fields) {
  /** Several times what browsers accept. jwarc's parsers have no limit of their own. */
  static final int MAX_BYTES = 1 << 20;

  private static final Comparator<Object> IN_ANY_CASE =
      Comparator.comparing(Object::toString, String.CASE_INSENSITIVE_ORDER);

  /** Reads through the first empty line, or else to the limit or the stream's end. */
  static byte[] readLines(InputStream in, long maxBytes) throws IOException {
    ByteSink lines = new ByteSink();
    boolean isLineEmpty = false;
    int next;
    while (lines.length() < maxBytes && (next = in.read()) >= 0) {
      lines.write(next);
      if (next == '\n' && isLineEmpty) {
        break;
      }
      isLineEmpty = next == '\n' || (next == '\r' && isLineEmpty);
    }
    return Arrays.copyOf(lines.array(), lines.length());
  }

  static Optional<Headers> ofWarc(byte[] lines) {
    WarcParser parser = new WarcParser();
    parser.setLenient(true);
    // jwarc decodes values as UTF-8, and would replace the bytes that are not.
    ByteBuffer widened = ByteBuffer.wrap(new String(lines, ISO_8859_1).getBytes(UTF_8));
    parser.parse(widened);
    return parser.isFinished() && !widened.hasRemaining() ? of(parser.headers()) : Optional.empty();
  }

  /** Returns nothing if jwarc has replaced bytes of a name, as it does with all but ASCII. */
  static Optional<Headers> of(MessageHeaders fields) {
    return fields.map().keySet().stream().allMatch(CharMatcher.ascii()::matchesAllOf)
        ? Optional.of(new Headers(fields))
        : Optional.empty();
  }

  /** Returns the first value, or else an empty string. */
  String first(String name) {
    return fields.first(name).orElse("");
  }

  @Nullable Object firstValue(String name) {
    return fields.first(name).map(Headers::value).orElse(null);
  }

  /** Returns the items of a header that is a list, in lower case. */
  List<String> items(String name) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(Ascii.toLowerCase(String.join(",", fields.all(name))));
  }

  /**
   * Returns a map whose names are in lower case, and are found in any. The values of a repeated
   * header have line feeds between them, which unlike commas cannot be part of one.
   */
  Map<Object, Object> toMap() {
    Map<Object, Object> map = new TreeMap<>(IN_ANY_CASE);
    fields
        .map()
        .forEach(
            (name, values) ->
                map.put(Text.of(Ascii.toLowerCase(name)), value(String.join("\n", values))));
    return map;
  }

  /** Returns text, or binary if it is not UTF-8, which JSON could not hold as text. */
  static Object value(String characters) {
    byte[] bytes = characters.getBytes(ISO_8859_1);
    return Utf8.isWellFormed(bytes) ? Text.copyOf(bytes) : bytes;
  }
}
