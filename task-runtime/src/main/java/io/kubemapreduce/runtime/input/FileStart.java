package io.kubemapreduce.runtime.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.kubemapreduce.runtime.sort.Bytes;
import io.kubemapreduce.runtime.storage.Location;
import io.kubemapreduce.runtime.task.FatalException;
import java.util.Arrays;
import java.util.regex.Pattern;

/** What the first bytes of a text file say about the rest. */
final class FileStart {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  /** A byte-order mark, or letters that each have a zero beside them. */
  private static final Pattern UTF_16 =
      Pattern.compile("\\xFF\\xFE|\\xFE\\xFF|([ -~\\s]\\x00){3}|(\\x00[ -~\\s]){3}");

  private static final int TELLING_BYTES = 6;

  private FileStart() {}

  /** Returns how many bytes of the first line are a UTF-8 byte-order mark. */
  static int markLength(byte[] bytes, int start, int length) {
    int mark = BYTE_ORDER_MARK.length;
    return length >= mark && Arrays.equals(bytes, start, start + mark, BYTE_ORDER_MARK, 0, mark)
        ? mark
        : 0;
  }

  /** Refuses a file whose first line shows that it would be misread. */
  static void check(LineScanner line, InputFormat format, Location file) {
    String head =
        new String(
            line.bytes(), line.start(), Math.min(line.bufferedLength(), TELLING_BYTES), ISO_8859_1);
    if (!format.hasEncoding() && UTF_16.matcher(head).lookingAt()) {
      throw new FatalException(
          file
              + " looks like UTF-16; set spec.input.encoding to UTF-16, or to UTF-16LE or UTF-16BE if it has no byte-order mark.");
    }
    if (format.delimiter().isEmpty()
        && !line.hasDelimiter()
        && Bytes.indexOf(line.bytes(), line.start(), line.start() + line.length() - 1, (byte) '\r')
            >= 0) {
      throw new FatalException(
          "The lines of "
              + file
              + " end with a carriage return (CR) alone; save it with LF or CRLF line endings or, for text, set spec.input.delimiter to \"\\r\".");
    }
  }
}
