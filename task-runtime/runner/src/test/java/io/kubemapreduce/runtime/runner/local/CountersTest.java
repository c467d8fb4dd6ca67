package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.JobDriver;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs whose input is lines of {@code GROUP,NAME,AMOUNT}. */
class CountersTest {
  private static final String SCRIPT = script("sed 's/^/reporter:counter:/' >&2");
  private static final String JAVA = JobRunner.java(Counts.class);
  private static final String MANY_TASKS = "input: {splitSize: 8}";

  @TempDir private Path directory;
  private JobRunner jobs;

  @BeforeEach
  void createRunner() {
    jobs = new JobRunner(directory);
  }

  static final class Counts implements Job {
    @Override
    public Pipeline<Text, Nothing> define(TaskContext context) {
      return Input.lines()
          .map(
              Codecs.TEXT,
              Codecs.NOTHING,
              (offset, line, out) -> {
                List<Text> parts = line.split(',');
                context
                    .counter(parts.get(0).toString(), parts.get(1).toString())
                    .add(parts.get(2).toLong());
              });
    }
  }

  @Test
  void countersThatWouldLookTheSameAreKeptApart() throws Exception {
    String[] lines = {"a.b,c,1", "a,b.c,2", "x.y,z,4", "x.y,z,4", "p,q.r,3", "d\\,e,5"};
    Map<String, Long> expected =
        Map.of("a\\.b.c", 1L, "a.b.c", 2L, "x.y.z", 8L, "p.q.r", 3L, "d\\.e", 5L);
    jobs.write("in/a", String.join("\n", lines));

    for (String job : List.of(SCRIPT, SCRIPT + MANY_TASKS, JAVA, JAVA + MANY_TASKS)) {
      assertThat(Maps.filterKeys(jobs.run(job).counters(), name -> name.contains(".")))
          .isEqualTo(expected);
      jobs.deleteOutput();
    }
    assertThat(new JobDriver(Counts::new).lines(lines).run().counters()).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b,0.5", "a,b,", "a,1", "a,b,c,1", "a,b,9223372036854775808", "é,b,1"})
  void aMalformedCounterIsRefused(String line) throws Exception {
    jobs.write("in/a", line);

    assertThat(jobs.failure(SCRIPT))
        .contains("\"reporter:counter:" + line.replace('é', '\uFFFD') + "\"", "GROUP,NAME,AMOUNT");
  }

  @Test
  void aCounterThatOverflowsFailsTheJob() throws Exception {
    jobs.write("in/a", "a.b,c," + Long.MAX_VALUE + "\na.b,c,1\n");

    for (String job : List.of(SCRIPT, SCRIPT + MANY_TASKS, JAVA, JAVA + MANY_TASKS)) {
      assertThat(jobs.failure(job)).isEqualTo("The counter a.b.c does not fit in 64 bits.");
    }
  }
}
