package io.kubemapreduce.runtime.coordinator.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.coordinator.state.Policy;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.status.LocalityCounts;
import io.kubemapreduce.runtime.model.status.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchedulingTest {
  private static final long TEN_SECONDS = 10 * TimedJob.BYTES_PER_SECOND;
  private static final Policy MAP_ONLY = new Policy(0, 1, true, 600);

  /** Nodes 0 and 2 share a zone, as do 1 and 3. */
  private final TimedJob job = new TimedJob(1, 4, 2, 8);

  private final List<Split> splits = new ArrayList<>();

  @Test
  void aStragglerGetsOneBackupOnAnotherNodeWhichWins() {
    addOneSplitForEachNode();
    job.cluster.node(0).slowdown = 20;

    job.run(MAP_ONLY, splits);

    assertThat(nodesThatRan(0)).hasSize(2).startsWith("node-0").doesNotHaveDuplicates();
    assertThat(winnersOf(0)).containsExactly(nodesThatRan(0).get(1));
    assertThat(job.starts).hasSize(5);
    assertThat(job.time.now()).isLessThan(100_000);
  }

  @Test
  void aStragglerThatFinishesBeforeItsBackupWins() {
    addOneSplitForEachNode();
    job.cluster.node(0).slowdown = 3;

    job.run(MAP_ONLY, splits);

    assertThat(nodesThatRan(0)).hasSize(2);
    assertThat(winnersOf(0)).containsExactly("node-0");
  }

  @Test
  void withoutBackupAttemptsEachTaskRunsOnce() {
    addOneSplitForEachNode();
    job.cluster.node(0).slowdown = 20;

    job.run(new Policy(0, 1, false, 600), splits);

    assertThat(job.starts).hasSize(4);
    assertThat(winnersOf(0)).containsExactly("node-0");
  }

  @Test
  void aSlowNodeTakesFewSplits() {
    add(100, TEN_SECONDS, "node-0", "node-1");
    job.mapParallelism = 2;
    job.cluster.node(0).slowdown = 20;

    job.run(MAP_ONLY, splits);

    assertThat(job.starts).filteredOn(start -> start.node().equals("node-0")).hasSizeBetween(1, 6);
  }

  @Test
  void parallelismRisesAndFallsWithNoWorkLost() {
    add(100, TEN_SECONDS, "node-0", "node-1");
    job.mapParallelism = 2;
    job.reduceParallelism = 1;
    job.time.after(50_000, () -> job.mapParallelism = 6);
    job.time.after(100_000, () -> job.mapParallelism = 1);
    List<Integer> running = new ArrayList<>();
    for (long millis : List.of(49_000, 99_000, 149_000)) {
      job.time.after(millis, () -> running.add(job.progress().maps().running()));
    }

    job.run(new Policy(2, 1, true, 600), splits);

    assertThat(running).containsExactly(2, 6, 1);
    assertThat(job.starts).hasSize(102);
  }

  @Test
  void reduceParallelismRisesAndFallsWithNoWorkLost() {
    add(1, TEN_SECONDS, "node-0");
    job.reduceParallelism = 2;
    job.time.after(50_000, () -> job.reduceParallelism = 6);
    job.time.after(100_000, () -> job.reduceParallelism = 1);
    List<Integer> running = new ArrayList<>();
    for (long millis : List.of(49_000, 99_000, 149_000)) {
      job.time.after(millis, () -> running.add(job.progress().reduces().running()));
    }

    job.run(new Policy(60, 1, true, 600), splits);

    assertThat(running).containsExactly(2, 6, 1);
    assertThat(job.starts).hasSize(61);
  }

  @Test
  void theLargestSplitsGoFirst() {
    List.of(2, 4, 1, 3).forEach(size -> add(1, size * TEN_SECONDS, "node-0"));
    job.mapParallelism = 1;

    job.run(MAP_ONLY, splits);

    assertThat(job.starts)
        .extracting(start -> start.attempt().task().index())
        .containsExactly(1, 3, 0, 2);
  }

  @Test
  void workersAreSpreadInProportionToTheInput() {
    add(50, TEN_SECONDS, "node-0");
    add(20, TEN_SECONDS, "node-1");
    add(10, TEN_SECONDS, "node-2");
    job.mapParallelism = 8;

    Progress result = job.run(MAP_ONLY, splits);

    assertThat(
            job.starts.stream()
                .limit(8)
                .collect(Collectors.groupingBy(TimedJob.Start::node, Collectors.counting())))
        .isEqualTo(Map.of("node-0", 5L, "node-1", 2L, "node-2", 1L));
    assertThat(result.locality().nodeLocal()).isEqualTo(80);
  }

  @Test
  void aFullHolderIsReadFromItsZone() {
    add(10, TEN_SECONDS, "node-0");
    job.cluster.node(0).room = 0;

    assertThat(job.run(MAP_ONLY, splits).locality()).isEqualTo(new LocalityCounts(0, 10, 0));
  }

  @Test
  void aCordonedHolderIsReadFromItsZone() {
    add(10, TEN_SECONDS, "node-0");
    job.cluster.node(0).isCordoned = true;

    assertThat(job.run(MAP_ONLY, splits).locality()).isEqualTo(new LocalityCounts(0, 10, 0));
  }

  @Test
  void aCordonedZoneIsReadFromAnother() {
    add(10, TEN_SECONDS, "node-0");
    job.cluster.node(0).isCordoned = true;
    job.cluster.node(2).isCordoned = true;

    assertThat(job.run(MAP_ONLY, splits).locality()).isEqualTo(new LocalityCounts(0, 0, 10));
  }

  private void addOneSplitForEachNode() {
    IntStream.range(0, 4).forEach(node -> add(1, TEN_SECONDS, "node-" + node));
  }

  private void add(int count, long bytes, String... holders) {
    for (int i = 0; i < count; i++) {
      splits.add(ModelCluster.split(splits.size(), bytes, List.of(holders)));
    }
  }

  private List<String> nodesThatRan(int map) {
    return job.starts.stream()
        .filter(start -> start.attempt().task().equals(TaskId.map(map)))
        .map(TimedJob.Start::node)
        .toList();
  }

  private List<String> winnersOf(int map) {
    return job.journal.stream()
        .filter(JournalEntry.AttemptSucceeded.class::isInstance)
        .map(JournalEntry.AttemptSucceeded.class::cast)
        .filter(success -> success.result().attempt().task().equals(TaskId.map(map)))
        .map(success -> success.span().node())
        .toList();
  }
}
