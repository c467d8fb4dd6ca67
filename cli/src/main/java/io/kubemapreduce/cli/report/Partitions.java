package io.kubemapreduce.cli.report;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.counter.PassTotals;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;

/**
 * A chart of how many records each of a stage's reducers got.
 *
 * @param step with its round, or empty in a job without steps
 */
record Partitions(String step, List<Report.Bar> bars, String range) {
  private static final int MAX_BARS = 100;

  /** Where neighbours must share a bar, it shows the largest, so that no outlier is hidden. */
  static Partitions of(String step, List<TaskResult> reduces) {
    LongSummaryStatistics records =
        reduces.stream().mapToLong(Partitions::recordsOf).summaryStatistics();
    return new Partitions(
        step,
        Lists.partition(reduces, (reduces.size() - 1) / MAX_BARS + 1).stream()
            .map(
                neighbours ->
                    Collections.max(neighbours, Comparator.comparingLong(Partitions::recordsOf)))
            .map(reduce -> barOf(reduce, records.getMax()))
            .toList(),
        "From %s to %s records."
                .formatted(Figures.count(records.getMin()), Figures.count(records.getMax()))
            + (reduces.size() > MAX_BARS ? " Each bar is the largest of several neighbours." : ""));
  }

  /**
   * A step's reducer need not write a part file, and its task may go on to map for the next step.
   */
  private static Report.Bar barOf(TaskResult reduce, long most) {
    TaskId task = reduce.attempt().task();
    List<PassTotals> passes = reduce.passes();
    return new Report.Bar(
        passes == null ? task.partName() : task.toString(),
        "%s records in, %s out"
            .formatted(
                Figures.count(recordsOf(reduce)),
                passes == null
                    ? Figures.bytes(reduce.count(EngineCounter.BYTES_WRITTEN))
                    : Figures.count(passes.get(0).recordsOut())),
        Figures.percent(recordsOf(reduce), most));
  }

  private static long recordsOf(TaskResult reduce) {
    return reduce.count(EngineCounter.REDUCE_INPUT_RECORDS);
  }
}
