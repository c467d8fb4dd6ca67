package io.kubemapreduce.runtime.engine.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.BadRecordException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonLinesTest {
  private static final String SOUND =
      """
      {"a":{"b":[1,-2.5e-7,true,null,"\\u00e9\\ud83d\\ude00"]},"n":18446744073709551616,"s":"x\\"y"}
      {"n":NaN,"a":{"b":{}},"s":""}
      """;

  @TempDir Path directory;

  private List<String> lines(String content, long splitBytes, String... columns)
      throws IOException {
    return InputFixture.lines(
        InputFixture.spec(
            Map.of("format", "jsonLines", "forScript", true, "columns", List.of(columns))),
        splitBytes,
        new InputFixture(directory).write("a", content));
  }

  @Test
  void givesTheSameAtEverySplitSize() throws IOException {
    for (int splitBytes = 1; splitBytes <= SOUND.length(); splitBytes++) {
      assertThat(lines(SOUND, splitBytes, "n", "a.b"))
          .containsExactly(
              "18446744073709551616\t[1,-0.00000025,true,null,\"\303\251\360\237\230\200\"]",
              "NaN\t{}");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      [{"s":1}]          | is a JSON array
      {                  | must be whole on one line
      {"s":1}{"s":2}     | has more after its JSON object
      {'s':1}            | is not JSON (Unexpected character
      12                 | is not a JSON object
      {"s":1,"s":2}      | has the column s more than once
      {"s":"\\ud83d"}    | half of a surrogate pair
      {"s":1e9999999999} | out of range
      {"t":"\377"}       | is not JSON (Invalid UTF-8
      """)
  void namesTheFaultAndThePlace(String line, String fault) {
    assertThatThrownBy(() -> lines("{}\n" + line + "\n", 100, "s"))
        .isInstanceOf(BadRecordException.class)
        .hasMessageStartingWith("The record at byte 3 of ")
        .hasMessageContaining(fault);
  }

  @Test
  void refusesWhatIsPastALimit() throws IOException {
    assertThatThrownBy(() -> lines("{\"t\":" + "[".repeat(1_000_000), 1 << 20, "s"))
        .hasMessageContaining("nesting depth");
    assertThatThrownBy(() -> lines("{\"s\":" + "9".repeat(1_000_000) + "}", 1 << 20, "s"))
        .hasMessageContaining("Number value length");
    assertThatThrownBy(() -> lines("{\"s\":[" + "0,".repeat(3_000_000) + "0]}", 1 << 30, "s"))
        .hasMessageContaining("more than 2097152 values");
    assertThat(lines("{\"s\":1e999999999}", 100, "s")).containsExactly("1E+999999999");
  }

  @Test
  void mutatedLinesAreReadOrRefusedByName() throws IOException {
    Random random = new Random(1);
    int refused = 0;
    for (int trial = 0; trial < 3_000; trial++) {
      StringBuilder content = new StringBuilder(SOUND);
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        int at = random.nextInt(content.length());
        char other =
            random.nextBoolean()
                ? SOUND.charAt(random.nextInt(SOUND.length()))
                : (char) random.nextInt(256);
        content.replace(at, at + random.nextInt(3), String.valueOf(other));
      }
      try {
        assertThat(lines(content.toString(), 1_000, "a", "n", "s", "a.b"))
            .allMatch(line -> line.chars().filter(next -> next == '\t').count() == 3);
      } catch (FatalException e) {
        assertThat(e).as("trial %d", trial).hasMessageContaining(directory.toString());
        refused++;
      }
    }
    assertThat(refused).isBetween(1_000, 2_900);
  }
}
