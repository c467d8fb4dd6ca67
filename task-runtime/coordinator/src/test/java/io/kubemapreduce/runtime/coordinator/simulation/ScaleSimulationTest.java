package io.kubemapreduce.runtime.coordinator.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.coordinator.journal.Journal;
import io.kubemapreduce.runtime.coordinator.lifecycle.JobFinalizer;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.concurrent.Batches;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.DiskStore;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A large job on the real scheduler. docs/simulation.md has the model and the full-size command.
 */
class ScaleSimulationTest {
  private static final int NODES = Integer.getInteger("simulation.nodes", 120);
  private static final long SEED = Long.getLong("simulation.seed", 1);
  private static final int ZONES = Math.max(3, NODES / 40);
  private static final int MAPS = NODES * 100;
  private static final int REDUCES = NODES * 5 / 2;
  private static final int COPIES = 3;
  private static final int PODS_PER_NODE = 4;
  private static final long MIB = 1 << 20;

  /** So a coordinator of 200,000 maps fits in a heap of 1 GiB, and a smaller job shows it. */
  private static final long MAX_HEAP_BYTES_PER_MAP = 4 << 10;

  @Test
  void aLargeJobStaysLocalAndBusyInLittleMemory(@TempDir Path directory) throws IOException {
    long heapBytesBefore = liveHeapBytes();
    Random random = new Random(SEED);
    TimedJob job = new TimedJob(SEED, NODES, ZONES, PODS_PER_NODE);
    List<Split> splits =
        IntStream.range(0, MAPS)
            .mapToObj(
                index ->
                    ModelCluster.split(
                        index, random.nextLong(96 * MIB, 160 * MIB), holders(random)))
            .toList();
    long[] reduceMillis = random.longs(REDUCES, 90_000, 110_000).toArray();
    job.mapParallelism = NODES;
    job.reduceParallelism = REDUCES / 2;
    job.reduceMillis = partition -> reduceMillis[partition];

    job.run(splits, REDUCES);
    OutputFolder output =
        OutputFolder.of(TimedJob.OUTPUT, DiskStore.confinedTo(directory), Batches.PARALLEL);
    Journal journal = new Journal(output);
    for (List<JournalEntry> page : Lists.partition(job.journal, 1_000)) {
      journal.append(page);
    }
    Progress result = new JobFinalizer(output, journal).run();
    long heapBytes = liveHeapBytes() - heapBytesBefore;
    Reference.reachabilityFence(journal);

    long idealMillis =
        ModelCluster.MIN_START_MILLIS
            + splits.stream().mapToLong(TimedJob::localMillis).sum() / job.mapParallelism
            + LongStream.of(reduceMillis).sum() / job.reduceParallelism;
    double nodeLocal = (double) result.locality().nodeLocal() / MAPS;
    double overIdeal = (double) job.time.now() / idealMillis - 1;
    System.out.printf(
        "Seed %d, %d nodes: %.2f%% node-local; %d s, %.2f%% over the ideal %d s; %d MiB live, %d bytes a map%n",
        SEED,
        NODES,
        100 * nodeLocal,
        job.time.now() / 1_000,
        100 * overIdeal,
        idealMillis / 1_000,
        heapBytes / MIB,
        heapBytes / MAPS);
    assertThat(result.phase()).isEqualTo(Phase.SUCCEEDED);
    assertThat(nodeLocal).isGreaterThanOrEqualTo(0.98);
    assertThat(overIdeal).isBetween(0.0, 0.05);
    assertThat(heapBytes / MAPS).isLessThan(MAX_HEAP_BYTES_PER_MAP);
  }

  /** Picks nodes in different zones. */
  private static List<String> holders(Random random) {
    Map<Integer, String> byZone = new LinkedHashMap<>();
    while (byZone.size() < COPIES) {
      int node = random.nextInt(NODES);
      byZone.putIfAbsent(node % ZONES, "node-" + node);
    }
    return List.copyOf(byZone.values());
  }

  private static long liveHeapBytes() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
