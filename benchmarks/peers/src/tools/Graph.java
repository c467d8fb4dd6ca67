import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/**
 * A seeded web graph: EDGES DIR. Lines are a source, a tab and a target, in random order, with ten
 * for each page. Sources are uniform, and targets follow Zipf's law.
 */
public class Graph {
  static final int FILES = 2;

  public static void main(String[] args) throws IOException {
    int edges = Integer.parseInt(args[0]);
    int pages = edges / 10;
    var random = new SplittableRandom(42);
    // Shuffled, so that a page's number says nothing about its popularity.
    int[] byPopularity = new int[pages];
    for (int page = 0; page < pages; page++) {
      int place = random.nextInt(page + 1);
      byPopularity[page] = byPopularity[place];
      byPopularity[place] = page;
    }
    double span = StrictMath.log(pages + 1);
    Path dir = Files.createDirectories(Path.of(args[1]));
    for (int file = 0; file < FILES; file++) {
      try (var out = Files.newBufferedWriter(dir.resolve(String.format("part-%05d", file)))) {
        for (int edge = file; edge < edges; edge += FILES) {
          int place = Math.min(pages, (int) StrictMath.exp(random.nextDouble() * span)) - 1;
          out.write(random.nextInt(pages) + "\t" + byPopularity[place] + "\n");
        }
      }
    }
  }
}
