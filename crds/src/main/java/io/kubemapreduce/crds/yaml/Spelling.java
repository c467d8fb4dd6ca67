package io.kubemapreduce.crds.yaml;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the name that a user probably meant. */
final class Spelling {
  /** Enough for two swapped letters. */
  private static final int MAX_EDITS = 2;

  private Spelling() {}

  static Optional<String> nearest(String written, Collection<String> names) {
    return names.stream()
        .filter(name -> edits(written, name) <= MAX_EDITS)
        .min(Comparator.comparingInt(name -> edits(written, name)));
  }

  /** The Levenshtein distance, whatever the letter case. */
  private static int edits(String written, String name) {
    char[] from = written.toLowerCase(Locale.ROOT).toCharArray();
    char[] to = name.toLowerCase(Locale.ROOT).toCharArray();
    int[] previous = IntStream.rangeClosed(0, to.length).toArray();
    for (char letter : from) {
      int[] row = new int[to.length + 1];
      row[0] = previous[0] + 1;
      for (int i = 0; i < to.length; i++) {
        int replace = previous[i] + (letter == to[i] ? 0 : 1);
        row[i + 1] = Math.min(replace, Math.min(row[i], previous[i + 1]) + 1);
      }
      previous = row;
    }
    return previous[to.length];
  }
}
