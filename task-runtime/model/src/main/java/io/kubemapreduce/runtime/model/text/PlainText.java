package io.kubemapreduce.runtime.model.text;

import java.util.HexFormat;

/**
 * Spells out the characters that would steer a terminal or reorder what it shows, as in {@code
 * \x1b}. The spelling is also YAML's, and a second pass changes nothing.
 */
public final class PlainText {
  private PlainText() {}

  /** Keeps tabs and line ends. */
  public static String of(String text) {
    return escape(text.replace("\r\n", "\n"), "\t\n");
  }

  /** For a name in a table, where a tab or a line end would forge a column or a row. */
  public static String ofName(String name) {
    return escape(name, "");
  }

  private static String escape(String text, String kept) {
    StringBuilder plain = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (Character.isISOControl(next) && kept.indexOf(next) < 0) {
        plain.append("\\x").append(HexFormat.of().toHexDigits((byte) next));
      } else if (changesLayout(next)) {
        plain.append("\\u").append(HexFormat.of().toHexDigits(next));
      } else {
        plain.append(next);
      }
    }
    return plain.toString();
  }

  /** Unicode's line and paragraph separators, and its bidi embeddings, overrides and isolates. */
  private static boolean changesLayout(char character) {
    return (character >= 0x2028 && character <= 0x202e)
        || (character >= 0x2066 && character <= 0x2069);
  }
}
