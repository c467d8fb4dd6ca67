package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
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

/** Jobs whose data is several times their heap. */
class BoundedMemoryIT {
  private static final int LINES = 1_500_000;
  private static final List<String> SMALL_HEAP = List.of("-Xmx40m", "-XX:+UseSerialGC");

  @TempDir private static Path directory;

  @BeforeAll
  static void write150Megabytes() throws IOException {
    try (Writer out = Files.newBufferedWriter(directory.resolve("in.txt"))) {
      for (long i = 0; i < LINES; i++) {
        out.write(line(i * 7_919 % LINES) + "\n");
      }
    }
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

  private static String line(long number) {
    return (100_000_000 + number) + "x".repeat(90);
  }

  private static void run(String output, String program) throws Exception {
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
spec: {input: {paths: [in.txt]}, output: {path: %s}, %s}
"""
            .formatted(output, program));
    KmrProcess.start(directory, SMALL_HEAP, "run", "job.yaml").outcome().assertSucceeded();
  }
}
