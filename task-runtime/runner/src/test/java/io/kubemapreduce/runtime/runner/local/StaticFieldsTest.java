package io.kubemapreduce.runtime.runner.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StaticFieldsTest {
  /** Passes each line through a static field, and waits in between until another task has too. */
  static final class SharedBuffer implements Job {
    private static String buffer;

    @Override
    public Pipeline<String, Nothing> define(TaskContext context) {
      return Input.lines()
          .map(
              Codecs.STRING,
              Codecs.NOTHING,
              (offset, line, out) -> {
                buffer = line.toString();
                File meeting = new File(context.parameter("meeting"));
                new File(meeting, line.toString()).createNewFile();
                while (meeting.list().length < 2) {
                  Thread.sleep(5);
                }
                out.emit(buffer, Nothing.NOTHING);
              });
    }
  }

  static final class InAField implements Job {
    private static int lines;

    @Override
    public Pipeline<String, Nothing> define(TaskContext context) {
      return Input.lines()
          .map(
              Codecs.STRING,
              Codecs.NOTHING,
              (offset, line, out) -> out.emit(line + "" + ++lines, Nothing.NOTHING));
    }
  }

  static final class InATable implements Job {
    private static final List<String> LINES = new ArrayList<>();

    @Override
    public Pipeline<String, Nothing> define(TaskContext context) {
      return Input.lines()
          .map(
              Codecs.STRING,
              Codecs.NOTHING,
              (offset, line, out) -> {
                LINES.add(line.toString());
                out.emit(line + "" + LINES.size(), Nothing.NOTHING);
              });
    }
  }

  static final class InAnEnum implements Job {
    enum Tally {
      INSTANCE;

      int lines;
    }

    @Override
    public Pipeline<String, Nothing> define(TaskContext context) {
      return Input.lines()
          .map(
              Codecs.STRING,
              Codecs.NOTHING,
              (offset, line, out) -> out.emit(line + "" + ++Tally.INSTANCE.lines, Nothing.NOTHING));
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {InAField.class, InATable.class, InAnEnum.class})
  void aTaskFindsNothingOfTheOneBefore(Class<? extends Job> job, @TempDir Path directory)
      throws Exception {
    JobRunner jobs = new JobRunner(directory);
    jobs.write("in/a", "a\nb\nc\n");

    assertThat(jobs.output(JobRunner.java(job) + "input: {splitSize: 2}\nmap: {parallelism: 1}\n"))
        .isEqualTo("a1\nb1\nc1\n");
  }

  @Test
  @Timeout(60)
  void tasksThatRunAtOnceShareNone(@TempDir Path directory, @TempDir Path meeting)
      throws Exception {
    JobRunner jobs = new JobRunner(directory);
    jobs.write("in/a", "a\n");
    jobs.write("in/b", "b\n");

    assertThat(
            jobs.output(
                JobRunner.java(SharedBuffer.class)
                    + "input: {splitSize: 2}\nmap: {parallelism: 2}\nparameters: {meeting: '%s'}\n"
                        .formatted(meeting)))
        .isEqualTo("a\nb\n");
  }
}
