package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.quote;
import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Mapper;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.Reducer;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Secondary sort, setup and cleanup, and means, with what {@link JobCheck} says about them. */
class JavaPatternsTest {
  @TempDir private Path directory;
  private JobRunner jobs;

  @BeforeEach
  void writeInput() throws IOException {
    jobs = new JobRunner(directory);
    jobs.write("in/a", "k\t0\nk\t20\nk\t10\n");
    jobs.write("in/b", "k\t25\nk\t15\n");
  }

  record Reading(String place, int degrees) {}

  static final class HottestFirst implements Job {
    @Override
    public Pipeline<Reading, Integer> define(TaskContext context) {
      return Input.keyValues()
          .<Reading, Integer>map(
              Codecs.record(Reading.class, Codecs.STRING, Codecs.descending(Codecs.INT)),
              Codecs.INT,
              (place, degrees, out) ->
                  out.emit(new Reading(place.toString(), degrees.toInt()), degrees.toInt()))
          .groupBy(Codecs.STRING, Reading::place)
          .reduce((first, all, out) -> out.write(first, show(all)));
    }
  }

  @Test
  void aSecondarySortGroupsByPartOfTheKey() throws Exception {
    jobs.write("in/c", "kk\t-1\nkk\t7\n");

    assertThat(
            jobs.output(
                    JobRunner.java(HottestFirst.class)
                        + "input: {splitSize: 10}\nreduce: {partitions: 3}")
                .lines())
        .containsExactlyInAnyOrder("k\t25\t[25, 20, 15, 10, 0]", "kk\t7\t[7, -1]");
  }

  static final class Stages implements Job {
    @Override
    public Pipeline<String, Integer> define(TaskContext context) {
      return Input.lines()
          .map(
              Codecs.STRING,
              Codecs.INT,
              new Mapper<Long, Text, String, Integer>() {
                private int lines;

                @Override
                public void setup(Emitter<String, Integer> out) {
                  out.emit("before", lines);
                }

                @Override
                public void map(Long offset, Text line, Emitter<String, Integer> out) {
                  lines++;
                }

                @Override
                public void cleanup(Emitter<String, Integer> out) {
                  out.emit("after", lines);
                }
              })
          .reduce(
              new Reducer<>() {
                @Override
                public void setup(Output out) {
                  out.write("head");
                }

                @Override
                public void reduce(String key, Iterable<Integer> values, Output out) {
                  out.write(key, show(values));
                }

                @Override
                public void cleanup(Output out) {
                  out.write("foot");
                }
              });
    }
  }

  @Test
  void setupAndCleanupRunOnceForEachTask() throws Exception {
    assertThat(jobs.output(JobRunner.java(Stages.class) + "input: {splitSize: 14}"))
        .isEqualTo("head\nafter\t[3, 2]\nbefore\t[0, 0]\nfoot\n");
  }

  @Test
  void theCheckCatchesAJobThatDependsOnItsSplits() throws Exception {
    assertThat(jobs.check(JobRunner.java(Stages.class)).orElseThrow())
        .contains("\"after\"", "\"[5]\"", "\"[3, 2]\"", "where splits end");
  }

  record Sum(long total, long count) {
    Sum plus(Sum other) {
      return new Sum(total + other.total, count + other.count);
    }
  }

  static final class Mean implements Job {
    @Override
    public Pipeline<Text, Sum> define(TaskContext context) {
      return numbers()
          .combine(Codecs.record(Sum.class), number -> new Sum(number, 1), Sum::plus)
          .reduce(
              (key, sums, out) -> {
                Sum all = new Sum(0, 0);
                for (Sum sum : sums) {
                  all = all.plus(sum);
                }
                out.write(key, all.total() / all.count());
              });
    }
  }

  @Test
  void anAccumulatorOfItsOwnTypeGivesTheRightMean() throws Exception {
    assertThat(jobs.output(JobRunner.java(Mean.class) + "input: {splitSize: 14}"))
        .isEqualTo("k\t14\n");
  }

  @Test
  void theCheckPassesRightJobs() throws Exception {
    assertThat(jobs.check(JobRunner.java(Mean.class))).isEmpty();
    assertThat(jobs.check(script("cat", "aggregate: mean"))).isEmpty();
    assertThat(
            jobs.check(
                script("cat", "combiner: sort -k2n | tail -1", "reducer: sort -k2n | tail -1")))
        .isEmpty();
    assertThat(directory.resolve("out")).doesNotExist();
  }

  static final class MeanOfMeans implements Job {
    @Override
    public Pipeline<Text, Long> define(TaskContext context) {
      return numbers()
          .combine((one, other) -> (one + other) / 2)
          .reduce(
              (key, values, out) -> {
                LongSummaryStatistics all = new LongSummaryStatistics();
                values.forEach(all::accept);
                out.write(key, all.getSum() / all.getCount());
              });
    }
  }

  @Test
  void theCheckCatchesAMeanUsedAsItsOwnCombiner() throws Exception {
    String mean = quote("awk '{ sum += $2 } END { print \"k\\t\" sum / NR }'");
    assertThat(jobs.check(JobRunner.java(MeanOfMeans.class)).orElseThrow())
        .contains("key \"k\"", "\"14\" with no combiner", "\"16\" with the combiner once");
    assertThat(jobs.check(script("cat", "combiner: " + mean, "reducer: " + mean)).orElseThrow())
        .contains("key \"k\"", "\"14\" with no combiner", "\"15\" with the combiner once");
  }

  private static Pipeline<Text, Long> numbers() {
    return Input.keyValues()
        .map(Codecs.TEXT, Codecs.LONG, (key, number, out) -> out.emit(key, number.toLong()));
  }

  private static String show(Iterable<Integer> values) {
    return StreamSupport.stream(values.spliterator(), false).toList().toString();
  }
}
