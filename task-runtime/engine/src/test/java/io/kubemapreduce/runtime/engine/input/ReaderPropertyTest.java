package io.kubemapreduce.runtime.engine.input;

import static io.kubemapreduce.runtime.engine.input.InputFixture.record;
import static io.kubemapreduce.runtime.engine.input.InputFixture.records;
import static io.kubemapreduce.runtime.engine.input.InputFixture.spec;
import static io.kubemapreduce.runtime.engine.input.InputFixture.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.RecordReader;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every split size gives the records that the generator wrote. A seed makes one file. */
class ReaderPropertyTest {
  private static final String MARK = "\u00EF\u00BB\u00BF";

  @TempDir private Path directory;
  private InputFixture files;

  @BeforeEach
  void createFixture() {
    files = new InputFixture(directory);
  }

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void textLines(int seed) throws IOException {
    Random random = random(seed);
    StringBuilder content = new StringBuilder(pick(random, "", MARK));
    List<Map.Entry<Object, Object>> expected = new ArrayList<>();
    for (int left = random.nextInt(12); left > 0; left--) {
      String line = word(random, "ab \t\"\\\u00E9", 8);
      expected.add(record(expected.isEmpty() ? 0L : content.length(), text(line)));
      content.append(line);
      if (left > 1 || line.isEmpty() || random.nextBoolean()) {
        content.append(pick(random, "\n", "\r\n"));
      }
    }

    assertEverySplitSizeGives(expected, Map.of(), files.write("lines", content));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void textWithADelimiter(int seed) throws IOException {
    Random random = random(seed);
    String delimiter =
        List.of(";", "\0", "\r", "</r>", "||", "\r\n", "\n\n", "\n--\n").get(seed % 8);
    StringBuilder content = new StringBuilder();
    List<Object> expected = new ArrayList<>();
    for (int left = random.nextInt(10); left > 0; left--) {
      String record =
          pick(
              random,
              "",
              "a" + pick(random, "", "\n", "|", "</", "r>", "\n-") + word(random, "ab", 4) + "z");
      expected.add(text(record));
      content.append(record);
      content.append(left > 1 || record.isEmpty() || random.nextBoolean() ? delimiter : "");
    }
    boolean isFromWindows = delimiter.startsWith("\n") && random.nextBoolean();
    InputFile file =
        files.write(
            "records",
            pick(random, "", MARK)
                + content.toString().replace("\n", isFromWindows ? "\r\n" : "\n"));

    for (long size = 1; size <= file.size() + 1; size++) {
      assertThat(records(spec(Map.of("delimiter", delimiter)), size, file))
          .as("split size %d", size)
          .<Object>map(Map.Entry::getValue)
          .isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void keysAndValues(int seed) throws IOException {
    Random random = random(seed);
    String separator = pick(random, "\t", "=");
    StringBuilder content = new StringBuilder(pick(random, "", MARK));
    List<Map.Entry<Object, Object>> expected = new ArrayList<>();
    for (int left = random.nextInt(10); left > 0; left--) {
      String key = word(random, "ab \u00E9", 3);
      String value = word(random, "ab\t=", 4);
      expected.add(record(text(key), text(value)));
      content.append(key).append(value.isEmpty() ? pick(random, "", separator) : separator + value);
      content.append(pick(random, "\n", "\r\n"));
    }

    assertEverySplitSizeGives(
        expected,
        Map.of("format", "keyValue", "separator", separator),
        files.write("pairs", content));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void csv(int seed) throws IOException {
    Random random = random(seed);
    String separator = pick(random, ",", ";", "\t", "|");
    String newline = pick(random, "\n", "\r\n", "\r");
    List<String> header =
        random.nextBoolean() ? List.of("id", "two" + newline + "lines") : List.of();
    Map<String, Object> spec = new HashMap<>(Map.of("format", "csv", "header", !header.isEmpty()));
    StringBuilder content = new StringBuilder(pick(random, "", MARK));
    if (random.nextBoolean()) {
      content.append("sep=").append(separator).append(newline);
    } else {
      spec.put("separator", separator);
    }
    if (!header.isEmpty()) {
      content
          .append("id")
          .append(separator)
          .append("\"two")
          .append(newline)
          .append("lines\"")
          .append(newline);
    }
    List<Map.Entry<Object, Object>> expected = new ArrayList<>();
    for (int left = 1 + random.nextInt(10); left > 0; left--) {
      content.append(pick(random, "", "", newline, separator + newline));
      String letters = "ab\u00E9\"\"\n" + separator;
      List<String> fields = List.of(word(random, letters, 5), word(random, letters, 5));
      long offset = content.toString().equals(MARK) ? 0 : content.length();
      expected.add(
          record(
              offset,
              new Row(
                  header,
                  fields.stream().map(field -> text(field.replace("\n", newline))).toList())));
      content.append(csvRow(random, fields, separator).replace("\n", newline));
      content.append(left > 1 || random.nextBoolean() ? newline : "");
    }

    assertEverySplitSizeGives(expected, spec, files.write("table.csv", content));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void wholeFiles(int seed) throws IOException {
    Random random = random(seed);
    InputFile[] written = new InputFile[3];
    List<Map.Entry<Object, Object>> expected = new ArrayList<>();
    for (int i = 0; i < written.length; i++) {
      String content = pick(random, "", MARK) + word(random, "a\r\n\0\u00FF", 12);
      written[i] = files.write("file" + i, content);
      expected.add(record(written[i].location().toString(), text(content)));
    }

    assertEverySplitSizeGives(expected, Map.of("format", "wholeFile"), written);
  }

  /** Reads records that each follow a byte with their length. */
  static final class LengthPrefixed implements RecordReader<Text> {
    @Override
    public @Nullable Text read(InputStream file) throws IOException {
      int length = file.read();
      return length < 0 ? null : Text.copyOf(file.readNBytes(length));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aUsersReader(int seed) throws IOException {
    Random random = random(seed);
    StringBuilder content = new StringBuilder();
    List<Map.Entry<Object, Object>> expected = new ArrayList<>();
    for (int left = random.nextInt(8); left > 0; left--) {
      String record = word(random, "a\r\n\0\u00FF", 12);
      expected.add(record((long) expected.size(), text(record)));
      content.append((char) record.length()).append(record);
    }

    assertEverySplitSizeGives(
        expected,
        Map.of("format", Input.readBy(LengthPrefixed.class).format()),
        files.write("records", content));
  }

  private static void assertEverySplitSizeGives(
      List<Map.Entry<Object, Object>> expected, Map<String, ?> fields, InputFile... input)
      throws IOException {
    InputOptions spec = spec(fields);
    long totalBytes = Stream.of(input).mapToLong(InputFile::size).sum();
    for (long size = 1; size <= totalBytes + 1; size++) {
      assertThat(records(spec, size, input)).as("split size %d", size).isEqualTo(expected);
    }
  }

  /** Leaves some fields bare that have a quote inside, as in {@code 12" pipe}. */
  private static String csvRow(Random random, List<String> fields, String separator) {
    boolean looksEmpty = String.join("", fields).isBlank();
    StringJoiner row = new StringJoiner(separator);
    for (String field : fields) {
      boolean needsQuotes =
          looksEmpty || field.startsWith("\"") || field.contains("\n") || field.contains(separator);
      row.add(
          needsQuotes || random.nextInt(4) == 0 ? '"' + field.replace("\"", "\"\"") + '"' : field);
    }
    return row.toString();
  }

  /** Neighbouring seeds would otherwise start with the same choices. */
  private static Random random(int seed) {
    return new Random(new SplittableRandom(seed).nextLong());
  }

  private static String word(Random random, String letters, int maxLength) {
    StringBuilder word = new StringBuilder();
    for (int left = random.nextInt(maxLength + 1); left > 0; left--) {
      word.append(letters.charAt(random.nextInt(letters.length())));
    }
    return word.toString();
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
