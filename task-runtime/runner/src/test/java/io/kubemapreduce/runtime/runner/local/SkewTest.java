package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.lines;
import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SkewTest {
  private static final String JOB = script("cat", "reducer: cat") + "reduce: {partitions: 4}";

  @TempDir private Path directory;

  @Test
  void aSkewedPartitionIsReportedWithItsHeaviestKey() throws Exception {
    JobRunner jobs = new JobRunner(directory);
    jobs.write("in/a", "hot\t1\n".repeat(20_000) + distinctKeys(400));

    Progress result = jobs.run(JOB);

    assertThat(result.phase()).isEqualTo(Phase.SUCCEEDED);
    assertThat(result.message()).contains("is skewed", "heaviest keys are \"hot\" (20000)");
  }

  @Test
  void evenPartitionsAreNotReported() throws Exception {
    JobRunner jobs = new JobRunner(directory);
    jobs.write("in/a", distinctKeys(60_000));

    assertThat(jobs.run(JOB).message()).isEmpty();
  }

  private static String distinctKeys(int count) {
    return lines(IntStream.range(0, count).mapToObj(key -> key + "\t1"));
  }
}
