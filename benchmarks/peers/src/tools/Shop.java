import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.LongFunction;

/**
 * Seeded CSV tables to join: SIZE_MB DIR. DIR/orders has that size, and DIR/products has 100 MB for
 * each 1024. One name in ten needs quotes, and one order in a hundred is for an unknown product.
 */
public class Shop {
  static final long FILE_BYTES = 128 << 20;
  static final SplittableRandom RANDOM = new SplittableRandom(42);

  public static void main(String[] args) throws IOException {
    long bytes = Long.parseLong(args[0]) << 20;
    long products =
        table(
            Path.of(args[1], "products"),
            bytes * 100 / 1024,
            "product,name",
            row -> product(row) + "," + name());
    table(
        Path.of(args[1], "orders"),
        bytes,
        "order,product,quantity",
        row -> row + "," + product(RANDOM.nextLong(products * 100 / 99)) + "," + quantity());
  }

  /** Returns the number of rows. Each file has the header. */
  static long table(Path dir, long bytes, String header, LongFunction<String> rows)
      throws IOException {
    Files.createDirectories(dir);
    long row = 0;
    for (int file = 0; file * FILE_BYTES < bytes; file++) {
      try (var out = Files.newBufferedWriter(dir.resolve(String.format("part-%05d.csv", file)))) {
        long room = Math.min(FILE_BYTES, bytes - file * FILE_BYTES);
        for (String line = header; line.length() < room; line = rows.apply(row++)) {
          out.write(line + "\n");
          room -= line.length() + 1;
        }
        row--; // It did not fit.
      }
    }
    return row;
  }

  /** A bijection, so that numbers are unique, but neither sorted nor dense. */
  static long product(long row) {
    return row * 0x9e3779b1L & Integer.MAX_VALUE;
  }

  static int quantity() {
    return 1 + RANDOM.nextInt(20);
  }

  static String name() {
    return RANDOM.nextInt(10) == 0 ? '"' + word() + ", " + word() + '"' : word() + " " + word();
  }

  static String word() {
    var word = new StringBuilder();
    for (int left = 5 + RANDOM.nextInt(16); left > 0; left--) {
      word.append((char) ('a' + RANDOM.nextInt(26)));
    }
    return word.toString();
  }
}
