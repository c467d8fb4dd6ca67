import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Seeded logs of a web server, with a file for each day: SIZE_MB DIR. A hundred days have that
 * size, and one more follows. A line starts like those of examples/nightly.
 */
public class Logs {
  static final int DAYS = 100;
  static final int PAGES = 10_000;
  static final List<String> SECTIONS = List.of("tides", "fares", "routes", "news", "harbours");
  static final List<String> AGENTS =
      List.of(
          "Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0",
          "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5) Safari/604.1",
          "Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/138.0");
  static final SplittableRandom RANDOM = new SplittableRandom(42);

  public static void main(String[] args) throws IOException {
    long dayBytes = (Long.parseLong(args[0]) << 20) / DAYS;
    Path dir = Files.createDirectories(Path.of(args[1]));
    for (int day = 0; day <= DAYS; day++) {
      Path file = dir.resolve(LocalDate.of(2026, 1, 1).plusDays(day) + ".log");
      try (var out = Files.newBufferedWriter(file)) {
        for (long written = 0; written < dayBytes; ) {
          String line = request(LocalTime.ofSecondOfDay(86_400 * written / dayBytes));
          out.write(line);
          written += line.length();
        }
      }
    }
  }

  static String request(LocalTime time) {
    // A log-uniform rank: Zipf's law with exponent 1.
    int page = (int) StrictMath.pow(PAGES + 1, RANDOM.nextDouble());
    return String.join(
        " ",
        DateTimeFormatter.ISO_LOCAL_TIME.format(time),
        "GET",
        "/" + SECTIONS.get(page % SECTIONS.size()) + "/" + page + ".html",
        RANDOM.nextInt(50) == 0 ? "404" : "200",
        Integer.toString(RANDOM.nextInt(100, 50_000)),
        "192.0.2." + RANDOM.nextInt(256),
        AGENTS.get(RANDOM.nextInt(AGENTS.size())) + "\n");
  }
}
