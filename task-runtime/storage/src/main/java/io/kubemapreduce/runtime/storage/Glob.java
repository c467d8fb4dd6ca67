package io.kubemapreduce.runtime.storage;

import io.kubemapreduce.runtime.model.failure.FatalException;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A pattern for one name: {@code * ? [a-z] [!a] {a,b}}, and {@code \} before a plain character. */
final class Glob implements Predicate<String> {
  private static final Pattern SPECIAL = Pattern.compile("[*?\\[{\\\\]");

  /** Stars can make a match take years, and an agent matches for every job on its node. */
  private static final int MAX_STEPS = 10_000_000;

  private final String glob;
  private final Pattern pattern;

  /** Throws {@link PatternSyntaxException} if a bracket or a brace is left open. */
  Glob(String glob) {
    this.glob = glob;
    pattern = Pattern.compile(toRegex(glob), Pattern.DOTALL);
  }

  /** Returns what every match starts with. */
  String plainStart() {
    Matcher special = SPECIAL.matcher(glob);
    return special.find() ? glob.substring(0, special.start()) : glob;
  }

  @Override
  public boolean test(String name) {
    return pattern.matcher(new MeteredName(name)).matches();
  }

  /** Counts the matcher's looks at a name. */
  private final class MeteredName implements CharSequence {
    private final String name;
    private int steps;

    MeteredName(String name) {
      this.name = name;
    }

    @Override
    public char charAt(int index) {
      if (++steps > MAX_STEPS) {
        throw new FatalException(
            "The glob " + glob + " takes too long to match; use fewer wildcards.");
      }
      return name.charAt(index);
    }

    @Override
    public int length() {
      return name.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return name.subSequence(start, end);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private static String toRegex(String glob) {
    StringBuilder regex = new StringBuilder();
    int[] characters = glob.codePoints().toArray();
    int openBraces = 0;
    for (int i = 0; i < characters.length; i++) {
      int next = characters[i];
      if (next == '\\' && i + 1 < characters.length) {
        regex.append(plain(characters[++i]));
      } else if (next == '[') {
        i = appendSet(characters, i + 1, regex);
      } else if (next == '{') {
        openBraces++;
        regex.append("(?:");
      } else if (next == '}' && openBraces > 0) {
        openBraces--;
        regex.append(')');
      } else if (next == ',' && openBraces > 0) {
        regex.append('|');
      } else {
        regex.append(next == '*' ? ".*" : next == '?' ? "." : plain(next));
      }
    }
    return regex.toString();
  }

  /** Appends the set that starts at an index, and returns the index of its closing bracket. */
  private static int appendSet(int[] characters, int start, StringBuilder regex) {
    boolean negated = start < characters.length && "!^".indexOf(characters[start]) >= 0;
    int first = negated ? start + 1 : start;
    regex.append(negated ? "[^" : "[");
    for (int i = first; i < characters.length; i++) {
      int next = characters[i];
      if (next == ']' && i > first) {
        regex.append(']');
        return i;
      }
      if (next == '\\' && i + 1 < characters.length) {
        regex.append(plain(characters[++i]));
      } else {
        regex.append(next == '-' ? "-" : plain(next));
      }
    }
    return characters.length;
  }

  private static String plain(int character) {
    return "\\x{" + Integer.toHexString(character) + "}";
  }
}
