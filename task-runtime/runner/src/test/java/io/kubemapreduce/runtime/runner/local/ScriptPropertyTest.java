package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.lines;
import static io.kubemapreduce.runtime.runner.local.JobRunner.quote;
import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Script jobs against the shell's own sort and against {@link BigDecimal}, on seeded input. */
class ScriptPropertyTest {
  private static final long SCANT_SORT_BYTES = 32 << 10;
  private static final String MAPPER = "tr b a";

  /** Numbers each key's lines, so its output shows both their grouping and their order. */
  private static final String REDUCER = "awk -F'\\t' '{ print $0 \"\\t\" ++seen[$1] }'";

  @TempDir private Path directory;
  private JobRunner jobs;

  @BeforeEach
  void createRunner() {
    jobs = new JobRunner(directory);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void aJobEqualsTheShellsPipeline(int seed) throws Exception {
    Random random = new Random(seed);
    for (String file : List.of("in/a", "in/b")) {
      jobs.write(
          file, lines(Stream.generate(() -> text(random, "ab \t\t\\é\u00ff\u0080")).limit(3000)));
    }
    int partitions = 1 + seed % 3;
    boolean isTotal = seed > 3;
    String yaml =
        script(MAPPER, "reducer: " + quote(REDUCER), seed % 2 == 0 ? "combiner: tac" : "")
            + "input: {splitSize: 6000}\nreduce: {partitions: %d, partitioner: %s}"
                .formatted(partitions, isTotal ? "totalOrder" : "hash");

    String output = spilling(yaml);

    String expected = shell("cat in/* | " + MAPPER + " | sort | " + REDUCER);
    assertThat(expected.lines()).hasSize(6000);
    if (isTotal || partitions == 1) {
      assertThat(output).isEqualTo(expected);
    } else {
      assertThat(output.lines().sorted().toList()).isEqualTo(expected.lines().sorted().toList());
    }
  }

  @Test
  void sortsByFieldsAsSortDoes() throws Exception {
    Random random = new Random(1);
    jobs.write("in/a", lines(Stream.generate(() -> text(random, "ab\t\té\u00ff")).limit(3000)));

    assertThat(spilling(script("cat", "sort: [{field: 3, reverse: true}, {field: 2}]")))
        .isEqualTo(shell("sort -t $'\\t' -k3,3r -k2,2 in/a"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNumericSortHasTheOrderOfTheNumbers(boolean reverse) throws Exception {
    Random random = new Random(2);
    List<String> numbers = Stream.generate(() -> number(random)).limit(3000).toList();
    jobs.write("in/a", lines(numbers.stream()));
    Comparator<String> byValue = Comparator.comparing(BigDecimal::new);

    assertThat(
            spilling(script("cat", "sort: [{field: 1, numeric: true, reverse: " + reverse + "}]")))
        .isEqualTo(
            lines(
                numbers.stream()
                    .sorted(
                        (reverse ? byValue.reversed() : byValue)
                            .thenComparing(Comparator.naturalOrder()))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sum", "min", "max", "count", "mean", "distinct"})
  void anAggregateIsExact(String kind) throws Exception {
    Random random = new Random(3);
    SortedMap<String, List<String>> values = new TreeMap<>();
    StringBuilder input = new StringBuilder();
    for (int i = 0; i < 6000; i++) {
      String key = text(random, "abé") + "\t" + random.nextInt(2);
      String value = number(random);
      values.computeIfAbsent(key, first -> new ArrayList<>()).add(value);
      input.append(key).append('\t').append(value).append('\n');
    }
    jobs.write("in/a", input.toString());

    assertThat(
            spilling(
                script("cat", "keyFields: 2", "aggregate: " + kind) + "input: {splitSize: 50000}"))
        .isEqualTo(
            lines(
                values.entrySet().stream()
                    .map(
                        entry ->
                            entry.getKey()
                                + "\t"
                                + aggregate(kind, entry.getValue())
                                    .stripTrailingZeros()
                                    .toPlainString())));
  }

  @Test
  void aSumMayOutgrowALong() throws Exception {
    jobs.write("in/a", "up\t999999999999999999\ndown\t-99999999999999999\n".repeat(100));

    assertThat(jobs.output(script("cat", "aggregate: sum")))
        .isEqualTo("down\t-9999999999999999900\nup\t99999999999999999900\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"n/a", "", "-", "1.2.3", "1,5", "NaN", "1e999999999"})
  void aValueThatIsNoNumberIsNamed(String value) throws Exception {
    jobs.write("in/a", "k\t1\nk\t" + value + "\n");
    String complaint = " needs a number, but got \"" + value + "\" in the line \"k";

    assertThat(jobs.failure(script("cat", "aggregate: sum"))).contains("aggregate" + complaint);
    assertThat(jobs.failure(script("cat", "sort: [{field: 2, numeric: true}]")))
        .contains("sort" + complaint);
  }

  @Test
  void partitionFieldsKeepAGroupTogetherAndInOrder() throws Exception {
    jobs.write("in/a", "a\t9\tx\nb\t2\tx\na\t10\tx\nb\t1\tx\n");

    jobs.output(
        script(
                "cat",
                "keyFields: 2",
                "partitionFields: 1",
                "sort: [{field: 1}, {field: 2, numeric: true, reverse: true}]")
            + "reduce: {partitions: 2}");

    assertThat(jobs.parts().values()).containsExactly("a\t10\tx\na\t9\tx\n", "b\t2\tx\nb\t1\tx\n");
  }

  private String spilling(String yaml) throws Exception {
    Progress result = jobs.run(yaml, SCANT_SORT_BYTES);
    assertThat(result.phase()).as(result.message()).isEqualTo(Phase.SUCCEEDED);
    return String.join("", jobs.parts().values());
  }

  private String shell(String command) throws Exception {
    Process process =
        new ProcessBuilder("bash", "-o", "pipefail", "-c", "export LC_ALL=C; " + command)
            .directory(directory.toFile())
            .start();
    String output = new String(process.getInputStream().readAllBytes(), ISO_8859_1);
    assertThat(process.waitFor()).isZero();
    return output;
  }

  private static BigDecimal aggregate(String kind, List<String> values) {
    List<BigDecimal> numbers = values.stream().map(BigDecimal::new).toList();
    BigDecimal sum = numbers.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    BigDecimal count = BigDecimal.valueOf(values.size());
    return switch (kind) {
      case "sum" -> sum;
      case "min" -> Collections.min(numbers);
      case "max" -> Collections.max(numbers);
      case "count" -> count;
      case "mean" -> sum.divide(count, MathContext.DECIMAL128);
      default -> BigDecimal.valueOf(Set.copyOf(values).size());
    };
  }

  private static String text(Random random, String alphabet) {
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(7), 0, alphabet.length())
        .forEach(i -> text.append(alphabet.charAt(i)));
    return text.toString();
  }

  private static String number(Random random) {
    BigDecimal number =
        new BigDecimal(
            new BigInteger(random.nextInt(random.nextBoolean() ? 8 : 80), random),
            random.nextInt(6) - 2);
    return List.of("", "", "-", "+").get(random.nextInt(4))
        + (random.nextBoolean() ? number.toPlainString() : number.toString());
  }
}
