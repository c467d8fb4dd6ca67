package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs whose data is several times their heap, or whose records are a good part of it. */
class BoundedMemoryIT {
  private static final int LINES = 1_500_000;
  private static final List<String> SMALL_HEAP = List.of("-Xmx40m", "-XX:+UseSerialGC");
  private static final List<String> USUAL_HEAP = List.of("-Xmx512m", "-XX:+UseSerialGC");
  private static final int LONG_LINES = 3;
  private static final int LONG_LINE_BYTES = 60_000_000;

  @TempDir private static Path directory;

  @BeforeAll
  static void write150Megabytes() throws IOException {
    try (Writer out = Files.newBufferedWriter(directory.resolve("in.txt"))) {
      for (long i = 0; i < LINES; i++) {
        out.write(line(i * 7_919 % LINES) + "\n");
      }
    }
  }

  @BeforeAll
  static void writeLongLines() throws IOException {
    try (Writer out = Files.newBufferedWriter(directory.resolve("long.txt"))) {
      for (int i = 0; i < LONG_LINES; i++) {
        out.write(longLine(i * 2 % LONG_LINES) + "\n");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "script | streaming: {mapper: cat, combiner: cat, reducer: cat}",
        "java | java: {class: io.kubemapreduce.cli.BoundedMemoryIT$Distinct, jars: [jobs.jar]}"
      })
  void linesJustUnderTheRecordLimitPass(String output, String program) throws Exception {
    run(USUAL_HEAP, "long.txt", output, program + ", map: {parallelism: 1}").assertSucceeded();

    try (BufferedReader lines =
        Files.newBufferedReader(directory.resolve(output + "/part-r-00000"))) {
      for (int i = 0; i < LONG_LINES; i++) {
        assertThat(longLine(i).equals(lines.readLine())).as("line %d is whole", i).isTrue();
      }
      assertThat(lines.read()).isEqualTo(-1);
    }
  }

  @Test
  void anEndlessLineIsRefusedAsThat() throws Exception {
    Outcome outcome =
        run(SMALL_HEAP, "in.txt", "endless", "streaming: {mapper: cat /dev/zero}, maxAttempts: 1");

    assertThat(outcome.stderr())
        .contains("the mapper printed a line longer than")
        .doesNotContain("out of memory");
  }

  @Test
  void sortsMoreThanFitsInTheHeap() throws Exception {
    run("sorted", "java: {class: io.kubemapreduce.examples.Sort}");

    try (Stream<String> lines = Files.lines(directory.resolve("sorted/part-r-00000"))) {
      AtomicLong next = new AtomicLong();
      assertThat(lines.allMatch(line -> line.equals(line(next.getAndIncrement())))).isTrue();
      assertThat(next).hasValue(LINES);
    }
  }

  @Test
  void reducesOneKeyWhoseValuesExceedTheHeap() throws Exception {
    run("grouped", "java: {class: '%s', jars: [jobs.jar]}".formatted(OneKey.class.getName()));

    assertThat(directory.resolve("grouped/part-r-00000")).hasContent("bytes\t" + 99L * LINES);
  }

  static final class OneKey implements Job {
    @Override
    public Pipeline<String, Text> define(TaskContext context) {
      return Input.lines()
          .<String, Text>map(
              Codecs.STRING, Codecs.TEXT, (offset, line, out) -> out.emit("bytes", line))
          .reduce(
              (key, lines, out) -> {
                long bytes = 0;
                for (Text line : lines) {
                  bytes += line.length();
                }
                out.write(key, bytes);
              });
    }
  }

  static final class Distinct implements Job {
    @Override
    public Pipeline<Text, Long> define(TaskContext context) {
      return Input.lines()
          .<Text, Long>map(Codecs.TEXT, Codecs.LONG, (offset, line, out) -> out.emit(line, 1L))
          .combine(Long::sum)
          .reduce((line, counts, out) -> out.write(line));
    }
  }

  private static String longLine(int number) {
    return "x".repeat(LONG_LINE_BYTES) + number;
  }

  private static String line(long number) {
    return (100_000_000 + number) + "x".repeat(90);
  }

  private static void run(String output, String program) throws Exception {
    run(SMALL_HEAP, "in.txt", output, program).assertSucceeded();
  }

  private static Outcome run(List<String> heap, String input, String output, String program)
      throws Exception {
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(
            System.out,
            System.err,
            "cf",
            directory.resolve("jobs.jar").toString(),
            "-C",
            "target/test-classes",
            ".");
    Files.writeString(
        directory.resolve("job.yaml"),
"""
apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
spec: {input: {paths: [%s]}, output: {path: %s}, %s}
"""
            .formatted(input, output, program));
    return KmrProcess.start(directory, heap, "run", "job.yaml").outcome();
  }
}
