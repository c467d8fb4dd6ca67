package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.api.Nothing.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Counter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaJobTest {
  @TempDir private Path directory;
  private JobRunner jobs;

  @BeforeEach
  void writeInput() throws IOException {
    jobs = new JobRunner(directory);
    jobs.write("in/numbers", "3\n1\n2\n");
  }

  static final class ByParity implements Job {
    @Override
    public Pipeline<Integer, Nothing> define(TaskContext context) {
      Counter seen = context.counter("numbers", "seen");
      int shift = Integer.parseInt(context.parameters().getOrDefault("SHIFT", "0"));
      return Input.lines()
          .<Integer, Nothing>map(
              Codecs.INT,
              Codecs.NOTHING,
              (offset, line, out) -> {
                seen.increment();
                out.emit(line.toInt(), NOTHING);
              })
          .partition((number, partitions) -> number % 2 + shift);
    }
  }

  @Test
  void aUsersPartitionerChoosesThePartFiles() throws Exception {
    jobs.output(JobRunner.java(ByParity.class) + "reduce: {partitions: 3}");

    assertThat(jobs.parts())
        .containsExactly(
            Map.entry("part-r-00000", "2\n"),
            Map.entry("part-r-00001", "1\n3\n"),
            Map.entry("part-r-00002", ""));
  }

  @Test
  void aPartitionOutOfRangeIsNamed() throws Exception {
    assertThat(
            jobs.failure(
                JobRunner.java(ByParity.class)
                    + "reduce: {partitions: 2}\nparameters: {SHIFT: '1'}"))
        .isEqualTo(
            "The partitioner chose partition 2 for the key 3, but they are numbered 0 to 1.");
  }

  @Test
  void aMapOnlyJobKeepsTheOrderOfItsInput() throws Exception {
    jobs.output(JobRunner.java(ByParity.class) + "reduce: {partitions: 0}");

    assertThat(jobs.parts()).containsExactly(Map.entry("part-m-00000", "3\n1\n2\n"));
  }

  @Test
  void anExceptionFailsTheJobWithItsTaskAndItsRecord() throws Exception {
    jobs.write("in/numbers", "3\nfour\n");

    assertThat(jobs.failure(JobRunner.java(ByParity.class) + "maxAttempts: 2"))
        .startsWith("Task map-00000 (in/numbers) failed 2 times: java.lang.NumberFormatException")
        .contains("\"four\"", "(JavaJobTest.java:")
        .endsWith("at byte 2 of in/numbers");
    assertThat(jobs.filesIn("out")).singleElement().asString().endsWith("/history");
  }

  static final class FailsOnce implements Job {
    /** A system property, since a retry gets fresh static fields. */
    private static final String HAS_FAILED = "kmr.test.hasFailed";

    @Override
    public Pipeline<Text, Nothing> define(TaskContext context) {
      return Input.lines()
          .map(
              Codecs.TEXT,
              Codecs.NOTHING,
              (offset, line, out) -> {
                context.counter("lines", "seen").increment();
                out.emit(line, NOTHING);
                if (offset > 0 && System.setProperty(HAS_FAILED, "yes") == null) {
                  throw new IOException("not this time");
                }
              });
    }
  }

  @Test
  void aRetriedTaskCountsOnce() throws Exception {
    Progress result = jobs.run(JobRunner.java(FailsOnce.class));

    assertThat(result.maps().retried()).isEqualTo(1);
    assertThat(result.counters())
        .contains(
            Map.entry("lines.seen", 3L),
            Map.entry("MAP_INPUT_RECORDS", 3L),
            Map.entry("REDUCE_OUTPUT_RECORDS", 3L));
    assertThat(jobs.parts()).containsValue("1\n2\n3\n");
  }

  static final class ReadsValuesTwice implements Job {
    @Override
    public Pipeline<Integer, Text> define(TaskContext context) {
      return Input.lines()
          .<Integer, Text>map(Codecs.INT, Codecs.TEXT, (offset, line, out) -> out.emit(7, line))
          .reduce(
              (key, values, out) -> {
                values.forEach(out::write);
                values.forEach(out::write);
              });
    }
  }

  @Test
  void aSecondPassOverValuesIsAnErrorAndNotAnEmptyList() throws Exception {
    assertThat(jobs.failure(JobRunner.java(ReadsValuesTwice.class) + "maxAttempts: 1"))
        .contains("reduce-00000", "only once", "at the key 7");
  }

  static final class SlowOnOneKey implements Job {
    @Override
    public Pipeline<Integer, Text> define(TaskContext context) {
      return Input.lines()
          .<Integer, Text>map(Codecs.INT, Codecs.TEXT, (offset, line, out) -> out.emit(7, line))
          .reduce(
              (key, values, out) -> {
                for (Text value : values) {
                  Thread.sleep(100L * value.toInt());
                }
                out.write(key);
              });
    }
  }

  @Test
  void readingOneKeysValuesCountsAsProgress() throws Exception {
    jobs.write("in/numbers", "1\n".repeat(45));

    assertThat(
            jobs.output(
                JobRunner.java(SlowOnOneKey.class) + "taskTimeoutSeconds: 3\nmaxAttempts: 1"))
        .isEqualTo("7\n");
  }
}
