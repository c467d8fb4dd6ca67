package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.api.Nothing.NOTHING;
import static io.kubemapreduce.runtime.runner.local.JobRunner.lines;
import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.nio.file.Path;
import java.util.Collection;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TotalOrderTest {
  private static final int PARTITIONS = 7;
  private static final long AMPLE_SORT_BYTES = 4 << 20;
  private static final String JAVA = JobRunner.java(Sort.class);

  @TempDir private Path directory;
  private JobRunner jobs;

  @BeforeEach
  void createRunner() {
    jobs = new JobRunner(directory);
  }

  static final class Sort implements Job {
    @Override
    public Pipeline<Text, Nothing> define(TaskContext context) {
      return Input.lines()
          .map(Codecs.TEXT, Codecs.NOTHING, (offset, line, out) -> out.emit(line, NOTHING));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "java, false, 64Mi, 4000000", "java, true, 64Mi, 40000", "java, false, 4000, 4000000",
        "java, true, 4000, 4000000",
    "java, false, 200000, 40000", "java, true, 200000, 40000", "script, false, 200000, 40000",
        "script, true, 50000, 4000000"
  })
  void partsAreInOrderAndEven(String program, boolean isSorted, String splitSize, long sortBytes)
      throws Exception {
    List<String> keys = new Random(1).longs(30_000).mapToObj(Long::toHexString).toList();
    jobs.write("in/a", lines(isSorted ? keys.stream().sorted() : keys.stream()));

    Collection<String> parts =
        run(
            (program.equals("java") ? JAVA : script("cat"))
                + "input: {splitSize: "
                + splitSize
                + "}\n",
            sortBytes);

    assertThat(String.join("", parts)).isEqualTo(lines(keys.stream().sorted()));
    assertEven(parts);
  }

  @Test
  void aNumericReverseSortSpansTheParts() throws Exception {
    jobs.write("in/a", lines(IntStream.range(-5000, 5000).mapToObj(Integer::toString)));

    Collection<String> parts =
        run(script("cat", "sort: [{field: 1, numeric: true, reverse: true}]"), AMPLE_SORT_BYTES);

    assertThat(String.join("", parts))
        .isEqualTo(lines(IntStream.range(-5000, 5000).mapToObj(i -> Integer.toString(-1 - i))));
    assertEven(parts);
  }

  record Visit(String user, int time) {}

  static final class CountVisits implements Job {
    @Override
    public Pipeline<Visit, Integer> define(TaskContext context) {
      return Input.keyValues()
          .<Visit, Integer>map(
              Codecs.record(Visit.class),
              Codecs.INT,
              (user, time, out) -> out.emit(new Visit(user.toString(), time.toInt()), 1))
          .groupBy(Codecs.STRING, Visit::user)
          .reduce(
              (first, visits, out) ->
                  out.write(
                      first.user(), StreamSupport.stream(visits.spliterator(), false).count()));
    }
  }

  @Test
  void noGroupIsCut() throws Exception {
    jobs.write("in/a", lines(IntStream.range(0, 20_000).mapToObj(i -> i % 200 + "\t" + i)));
    String expected = lines(IntStream.range(0, 200).mapToObj(user -> user + "\t100").sorted());

    for (String program :
        List.of(
            JobRunner.java(CountVisits.class),
            script(
                "cat",
                "keyFields: 2",
                "partitionFields: 1",
                "reducer: "
                    + JobRunner.quote("cut -f1 | uniq -c | awk '{print $2 \"\\t\" $1}'")))) {
      Collection<String> parts = run(program + "input: {splitSize: 50000}\n", AMPLE_SORT_BYTES);

      assertThat(String.join("", parts)).isEqualTo(expected);
      assertEven(parts);
      jobs.deleteOutput();
    }
  }

  @Test
  void keysThatShareMoreThanASampleHoldsStayInOrder() throws Exception {
    Random random = new Random(2);
    List<String> keys =
        Stream.generate(
                () ->
                    random.nextInt(3) + "x".repeat(1020 + random.nextInt(8)) + random.nextInt(1000))
            .limit(2000)
            .toList();
    jobs.write("in/a", lines(keys.stream()));

    assertThat(String.join("", run(JAVA + "input: {splitSize: 700000}\n", 200_000)))
        .isEqualTo(lines(keys.stream().sorted()));
  }

  @Test
  void emptyInputGivesEmptyParts() throws Exception {
    jobs.write("in/a", "");

    assertThat(run(JAVA, AMPLE_SORT_BYTES)).containsOnly("");
  }

  @ParameterizedTest
  @CsvSource({"same", "''"})
  void oneKeyGoesToOnePart(String key) throws Exception {
    String input = (key + "\n").repeat(100_000);
    jobs.write("in/a", input);

    assertThat(run(JAVA + "input: {splitSize: 60000}\n", AMPLE_SORT_BYTES))
        .containsOnly("", input)
        .containsOnlyOnce(input);
  }

  private Collection<String> run(String yaml, long sortBytes) throws Exception {
    Progress result =
        jobs.run(
            yaml + "reduce: {partitioner: totalOrder, partitions: " + PARTITIONS + "}", sortBytes);
    assertThat(result.phase()).as(result.message()).isEqualTo(Phase.SUCCEEDED);
    assertThat(jobs.parts()).hasSize(PARTITIONS);
    return jobs.parts().values();
  }

  private static void assertEven(Collection<String> parts) {
    IntSummaryStatistics sizes = parts.stream().mapToInt(String::length).summaryStatistics();
    assertThat(sizes.getMax() / sizes.getAverage()).isLessThan(1.25);
  }
}
