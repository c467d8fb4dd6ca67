package io.kubemapreduce.e2e;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Seeded text, which counts its words as it writes them and so knows the right answer. */
final class Corpus {
  private static final int VOCABULARY = 50_000;
  private static final List<String> WORDS =
      IntStream.range(0, VOCABULARY)
          .mapToObj(word -> Integer.toString(word * 7919, Character.MAX_RADIX))
          .toList();

  private final SplittableRandom random;
  private final long[] counts = new long[VOCABULARY];

  Corpus(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Returns whole lines, of at least that many bytes in all. */
  String next(int bytes) {
    StringBuilder text = new StringBuilder(bytes + 100);
    while (text.length() < bytes) {
      for (int left = random.nextInt(1, 15); left > 0; left--) {
        // Skewed, like real text: a few words are very common and most are rare.
        int word = (int) Math.pow(VOCABULARY, random.nextDouble());
        counts[word]++;
        text.append(WORDS.get(word)).append(left > 1 ? ' ' : '\n');
      }
    }
    return text.toString();
  }

  /** Returns the lines of a word count over all the text so far, sorted. */
  List<String> wordCounts() {
    return IntStream.range(0, VOCABULARY)
        .filter(word -> counts[word] > 0)
        .mapToObj(word -> WORDS.get(word) + "\t" + counts[word])
        .sorted()
        .toList();
  }
}
