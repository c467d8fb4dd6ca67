package io.kubemapreduce.runtime.input;

import static io.kubemapreduce.runtime.input.InputFixture.lines;
import static io.kubemapreduce.runtime.input.InputFixture.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.crds.job.InputSpec;
import io.kubemapreduce.runtime.task.FatalException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReaderTest {
  private static final InputSpec CSV = spec(Map.of("format", "csv"));

  @TempDir private Path directory;
  private InputFixture files;

  @BeforeEach
  void createFixture() {
    files = new InputFixture(directory);
  }

  @Test
  void aFileOfSeveralWindowsIsCutRightWithAndWithoutQuotesNearby() throws IOException {
    StringBuilder content = new StringBuilder();
    List<String> expected = new ArrayList<>();
    String padding = "x".repeat(200);
    for (int id = 0; content.length() < 4 * CsvCut.WINDOW_BYTES; id++) {
      boolean isQuoted = content.length() > 2 * CsvCut.WINDOW_BYTES && id % 50 == 0;
      content
          .append(id)
          .append(',')
          .append(isQuoted ? '"' + "1,row\n".repeat(2_000) + '"' : padding)
          .append('\n');
      expected.add(id + "\t" + (isQuoted ? "1,row\\n".repeat(2_000) : padding));
    }
    InputFile file = files.write("large.csv", content);

    for (long size : List.of(300_007L, (long) CsvCut.WINDOW_BYTES, file.size() - 1)) {
      assertThat(lines(CSV, size, file)).as("split size %d", size).isEqualTo(expected);
    }
  }

  @Test
  void aQuotedFieldLongerThanTheWindowIsRefusedUntilTheFileIsReadWhole() throws IOException {
    InputFile file =
        files.write(
            "long.csv",
            "1,\"" + "2,looks like a row\n".repeat(CsvCut.WINDOW_BYTES / 8) + "\"\n3,end\n");

    assertThatThrownBy(() -> lines(CSV, 500_000, file))
        .hasMessageContainingAll("long.csv cannot be cut", "spec.input.splitSize");
    assertThat(lines(CSV, file.size(), file)).hasSize(2).endsWith("3\tend");
  }

  static Stream<Arguments> malformed() {
    return Stream.of(
        Arguments.of(
            "a,b\n1,2\n3,\"x\n4,5\n",
            "The row at byte 8 of FILE opens a quote that is never closed"),
        Arguments.of(
            "a,b\n1,2\n\"3\"x,4\n5,6\n",
            "The row at byte 8 of FILE has text after a closing quote"),
        Arguments.of(
            "a,b\n1,2\n3,4,5\n6,7\n",
            "The row at byte 8 of FILE has 3 fields, but the header has 2"),
        Arguments.of("a;b;c,d\n1;2;3\n", "The fields of FILE seem to be separated by \";\""),
        Arguments.of(
            "Sales,,\na,b,c\n1,2,3\n",
            "The row at byte 8 of FILE has values in columns that the header [Sales, , ] does not name"));
  }

  @ParameterizedTest
  @MethodSource("malformed")
  void aMalformedFileIsRefusedAtEverySplitSize(String content, String message) throws IOException {
    InputSpec spec = spec(Map.of("format", "csv", "header", true));
    InputFile file = files.write("bad.csv", content);

    for (long size : LongStream.rangeClosed(1, file.size()).toArray()) {
      assertThatThrownBy(() -> lines(spec, size, file), "split size %d", size)
          .isInstanceOf(FatalException.class)
          .hasMessageStartingWith(message.replace("FILE", file.location().toString()));
    }
  }

  @Test
  void aScriptGetsARowAsOneLineOfEscapedFields() throws IOException {
    InputFile file = files.write("table.csv", "\"a\tb\",\"c\r\nd\",e\\f,\"\"\"\"\r\n");

    assertThat(lines(CSV, 100, file)).containsExactly("a\\tb\tc\\nd\te\\\\f\t\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a;b;c\n1,5;2;3\n",
        "a\tb\tc\n1,5\t2\t3\n",
        "\"a,x\"|b|c\n1,5|2|3\n",
        ",,c\n\"1,5\",2,3\n"
      })
  void aHeaderShowsItsSeparatorAndMayLeaveAnIndexUnnamed(String content) throws IOException {
    InputFile file = files.write("table.csv", content);

    assertThat(lines(spec(Map.of("format", "csv", "header", true)), 3, file))
        .containsExactly("1,5\t2\t3");
  }

  @Test
  void withoutAHeaderAnotherSeparatorMustBeNamed() throws IOException {
    InputFile file = files.write("table.csv", "1,5;2\n");

    assertThatThrownBy(() -> lines(CSV, 100, file))
        .hasMessageContaining("set spec.input.separator");
  }
}
