import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.ToIntFunction;

/** Seeded inputs: text|tera SIZE_MB DIR. A smaller data set is a prefix of a larger one. */
public class Data {
  static final int WORDS = 1_000_000;
  static final String LETTERS =
      "eeeeeeeeeeeetttttttttaaaaaaaaoooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrrddddllllcccuuummwwffggyyppbvkjxqz";
  static final int[] NON_ASCII = {
    0xe9, 0xfc, 0xf1, 0xdf, 0x3bb, 0x436, 0x65e5, 0x672c, 0xff21, 0x1f600
  };
  static final SplittableRandom RANDOM = new SplittableRandom(42);
  static long row;

  public static void main(String[] args) throws IOException {
    ToIntFunction<byte[]> next =
        switch (args[0]) {
          case "text" -> text();
          case "tera" -> Data::tera;
          default -> throw new IllegalArgumentException("expected text or tera");
        };
    Path dir = Files.createDirectories(Path.of(args[2]));
    byte[] line = new byte[4096];
    int n = next.applyAsInt(line);
    int file = 0;
    for (long mb = Long.parseLong(args[1]); mb > 0; mb -= 128) {
      Path path = dir.resolve(String.format("part-%05d", file++));
      try (var out = new BufferedOutputStream(Files.newOutputStream(path), 1 << 20)) {
        for (long room = Math.min(mb, 128) << 20; n <= room; room -= n, n = next.applyAsInt(line)) {
          out.write(line, 0, n);
        }
      }
    }
  }

  /** Lines of 5 to 20 words. Frequent words are short; 3% of the vocabulary is not ASCII. */
  static ToIntFunction<byte[]> text() {
    Set<String> seen = new HashSet<>();
    byte[][] words = new byte[WORDS][];
    for (int rank = 0; rank < WORDS; ) {
      int length =
          1
              + (int) (1.1 * StrictMath.log10(rank + 1))
              + RANDOM.nextInt(3)
              + RANDOM.nextInt(rank < 100 ? 2 : 4);
      int odd = RANDOM.nextInt(100) < 3 ? RANDOM.nextInt(length) : -1;
      var word = new StringBuilder();
      for (int i = 0; i < length; i++) {
        word.appendCodePoint(
            i == odd
                ? NON_ASCII[RANDOM.nextInt(NON_ASCII.length)]
                : LETTERS.charAt(RANDOM.nextInt(LETTERS.length())));
      }
      if (seen.add(word.toString())) {
        words[rank++] = word.toString().getBytes(StandardCharsets.UTF_8);
      }
    }
    double span = StrictMath.log(WORDS + 1);
    return line -> {
      int n = 0;
      for (int left = 5 + RANDOM.nextInt(16); left > 0; left--) {
        // A log-uniform rank: Zipf's law with exponent 1.
        byte[] word = words[Math.min(WORDS, (int) StrictMath.exp(RANDOM.nextDouble() * span)) - 1];
        System.arraycopy(word, 0, line, n, word.length);
        n += word.length;
        line[n++] = (byte) (left > 1 ? ' ' : '\n');
      }
      return n;
    };
  }

  /**
   * The key is a bijection of the row number, in base 95, so it is unique. The filler has runs of
   * four letters.
   */
  static int tera(byte[] line) {
    long key = ++row * 0x9e3779b97f4a7c15L;
    key = (key ^ key >>> 30) * 0xbf58476d1ce4e5b9L;
    key = (key ^ key >>> 27) * 0x94d049bb133111ebL;
    key ^= key >>> 31;
    for (int i = 0; i < 10; i++) {
      long rest = Long.divideUnsigned(key, 95);
      line[i] = (byte) (' ' + key - rest * 95);
      key = rest;
    }
    line[10] = ' ';
    for (int i = 0; i < 16; i++) {
      line[26 - i] = (byte) Character.forDigit((int) (row >>> 4 * i & 15), 16);
    }
    for (int i = 27; i < 99; i += 4) {
      Arrays.fill(line, i, i + 4, (byte) ('A' + RANDOM.nextInt(26)));
    }
    line[99] = '\n';
    return 100;
  }
}
