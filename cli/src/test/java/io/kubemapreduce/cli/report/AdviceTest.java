package io.kubemapreduce.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdviceTest {
  private final MadeUpJob job = new MadeUpJob();

  @Test
  void aHealthyJobAndAnEmptyOneGetNone() throws IOException {
    assertThat(job.html("empty")).doesNotContain("<p class=\"advice\"");

    IntStream.range(0, 50).forEach(i -> job.map("a", i * 5_000L, 5_000, Distance.NODE));
    job.reduce("a", 0, 90_000, "x")
        .reduce("a", 0, 110_000, "y")
        .counter(EngineCounter.REDUCE_INPUT_RECORDS, 200_000)
        .counter(EngineCounter.REDUCE_INPUT_GROUPS, 150_000);

    assertThat(job.html("healthy")).doesNotContain("<p class=\"advice\"");
  }

  @Test
  void manyShortMapsCallForLargerSplits() throws IOException {
    IntStream.range(0, 50).forEach(i -> job.map("a", i * 40L, 40, Distance.NODE));

    assertThat(job.html("j")).contains("in 40 ms", "Raise input.splitSize");
  }

  @Test
  void oneMapperForASplitIsProposedOnlyForManySmallFiles() throws IOException {
    job.map("a", 0, 30_000, Distance.NODE).counter(EngineCounter.MAPPER_PROCESSES, 1_000);

    assertThat(job.counter(EngineCounter.BYTES_READ, 200_000).html("j"))
        .contains("started 1,000 times, for 200 B each", "streaming.perFile: false");
    assertThat(job.counter(EngineCounter.BYTES_READ, 2L << 30).html("j")).doesNotContain("perFile");
    assertThat(
            job.counter(EngineCounter.BYTES_READ, 200)
                .counter(EngineCounter.MAPPER_PROCESSES, 5)
                .html("j"))
        .doesNotContain("perFile");
  }

  @Test
  void reusedMapsDoNotHideThatTheOthersStartedManyMappers() throws IOException {
    IntStream.range(0, 500).forEach(i -> job.map("a", 0, 30_000, Distance.NODE));
    job.counter(EngineCounter.MAPPER_PROCESSES, 200).counter(EngineCounter.MAPS_REUSED, 497);

    assertThat(job.html("j")).contains("started 200 times");
  }

  @Test
  void aSkewedKeyIsNamed() throws IOException {
    assertThat(job.reduce("a", 0, 10, "rare").reduce("a", 0, 50_000, "the").html("j"))
        .contains("Partition 1 is skewed", "&quot;the&quot; (50000)");
  }

  @Test
  void aCombinerIsProposedOnlyWhereReducersShrinkTheirInputAndThereIsNone() throws IOException {
    job.counter(EngineCounter.REDUCE_INPUT_RECORDS, 1_000_000)
        .counter(EngineCounter.REDUCE_INPUT_GROUPS, 500);

    assertThat(job.html("j")).contains("1,000,000 records for only 500 keys");
    assertThat(job.counter(EngineCounter.REDUCE_OUTPUT_RECORDS, 1_000_000).html("j"))
        .doesNotContain("combiner");
    assertThat(
            job.counter(EngineCounter.REDUCE_OUTPUT_RECORDS, 500)
                .counter(EngineCounter.COMBINE_INPUT_RECORDS, 1)
                .html("j"))
        .doesNotContain("combiner");
  }

  @Test
  void spillsPointAtMemory() throws IOException {
    assertThat(job.counter(EngineCounter.MEMORY_SPILLS, 7).html("j"))
        .contains("7 times", "limits.memory");
  }
}
