package io.kubemapreduce.cli.report;

import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.state.Skew;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a job's numbers suggest that its owner change. */
record Advice(History history, List<Attempt> attempts) {
  private static final int MANY_MAPS = 20;
  private static final long SHORT_MAP_MILLIS = 1_000;
  private static final long SMALL_SPLIT_BYTES = 16 << 20;
  private static final long MANY_PROCESSES = 100;
  private static final long SMALL_FILE_BYTES = 1 << 20;
  private static final long MANY_RECORDS = 100_000;
  private static final int MANY_VALUES_A_KEY = 10;

  static List<String> on(History history, List<Attempt> attempts, List<TaskResult> reduces) {
    Advice advice = new Advice(history, attempts);
    return Stream.of(
            advice.smallSplits(),
            advice.smallFiles(),
            Skew.among(reduces),
            advice.combiner(),
            advice.spills())
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<String> smallSplits() {
    long[] millis =
        attempts.stream()
            .filter(attempt -> attempt.hasResult() && attempt.id().task().isMap())
            .mapToLong(Attempt::millis)
            .sorted()
            .toArray();
    if (millis.length < MANY_MAPS) {
      return Optional.empty();
    }
    long median = millis[millis.length / 2];
    long meanBytes = (long) history.splits().stream().mapToLong(Split::length).average().orElse(0);
    return median >= SHORT_MAP_MILLIS || meanBytes >= SMALL_SPLIT_BYTES
        ? Optional.empty()
        : Optional.of(
            "The splits are small: a typical map read %s in %s, so starting tasks was much of the work. Raise input.splitSize."
                .formatted(Figures.bytes(meanBytes), Figures.time(median)));
  }

  private Optional<String> smallFiles() {
    long processes = count(EngineCounter.MAPPER_PROCESSES);
    long spared = processes - history.result().maps().succeeded();
    long meanBytes = count(EngineCounter.BYTES_READ) / Math.max(1, processes);
    return spared < MANY_PROCESSES || meanBytes >= SMALL_FILE_BYTES
        ? Optional.empty()
        : Optional.of(
            ("The files are small: the mapper was started %s times, for %s each. If it need not know its file, set"
                    + " streaming.perFile: false, which starts it once for each split.")
                .formatted(Figures.count(processes), Figures.bytes(meanBytes)));
  }

  private Optional<String> combiner() {
    long records = count(EngineCounter.REDUCE_INPUT_RECORDS);
    long keys = count(EngineCounter.REDUCE_INPUT_GROUPS);
    boolean shrinks =
        keys > 0
            && records
                >= MANY_VALUES_A_KEY * Math.max(keys, count(EngineCounter.REDUCE_OUTPUT_RECORDS));
    return count(EngineCounter.COMBINE_INPUT_RECORDS) > 0 || records < MANY_RECORDS || !shrinks
        ? Optional.empty()
        : Optional.of(
            ("A combiner would help: the reducers were sent %s records for only %s keys. If partial results can be"
                    + " merged, as sums can, add a combiner or use streaming.aggregate.")
                .formatted(Figures.count(records), Figures.count(keys)));
  }

  private Optional<String> spills() {
    long spills = count(EngineCounter.MEMORY_SPILLS);
    return spills == 0
        ? Optional.empty()
        : Optional.of(
            ("Tasks filled their memory for sorting (%s times in all), and spilled to disk. Lower input.splitSize, or raise"
                    + " map.resources.limits.memory, which helps up to about 1.5Gi. In a local run, raise -Xmx in JAVA_OPTS.")
                .formatted(Figures.count(spills)));
  }

  private long count(EngineCounter counter) {
    return history.result().counters().getOrDefault(counter.name(), 0L);
  }
}
