package io.kubemapreduce.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import com.samskivert.mustache.Mustache;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;

/**
 * Fills the page's template, which escapes every value. The page has no script and loads nothing.
 */
public final class Report {
  private static final int MAX_PARTITION_BARS = 100;
  private static final int MAX_FAILURES = 20;

  /** A figure with its name, and its share of the largest of its kind. */
  record Bar(String label, String value, String share) {}

  private final History history;
  private final Map<String, Long> counters;
  private final List<Attempt> attempts;
  private final List<TaskResult> reduces;

  public Report(History history) {
    this.history = history;
    counters = new TreeMap<>(history.result().counters());
    attempts = Attempt.in(history);
    Map<Integer, TaskResult> winners = new TreeMap<>();
    history
        .entriesOf(JournalEntry.AttemptSucceeded.class)
        .map(JournalEntry.AttemptSucceeded::result)
        .filter(result -> !result.attempt().task().isMap())
        .forEach(result -> winners.put(result.attempt().task().index(), result));
    reduces = List.copyOf(winners.values());
  }

  public String html(String jobName) throws IOException {
    Progress result = history.result();
    List<Attempt> failures = attempts.stream().filter(attempt -> !attempt.hasResult()).toList();
    Timeline timeline = Timeline.of(attempts);
    Map<String, Object> page = new HashMap<>();
    page.put("name", jobName);
    page.put("phase", Json.nameOf(result.phase()));
    page.put("error", result.phase() == Phase.FAILED ? result.message() : "");
    page.put("facts", facts(timeline, failures.size()));
    page.put("advice", Advice.on(history, attempts, reduces));
    page.put("timeline", timeline);
    page.put("legend", attempts.stream().map(Attempt::kind).distinct().sorted().toList());
    page.put("volumes", volumes());
    page.put("hasPartitions", !reduces.isEmpty());
    page.put("partitions", partitions());
    page.put("partitionRange", partitionRange());
    page.put("hasFailures", !failures.isEmpty());
    page.put("failures", Lists.reverse(failures).stream().limit(MAX_FAILURES).toList());
    page.put(
        "counters",
        counters.entrySet().stream()
            .map(counter -> Map.entry(counter.getKey(), Figures.count(counter.getValue())))
            .toList());
    String template = Resources.toString(Resources.getResource(Report.class, "report.html"), UTF_8);
    return Mustache.compiler().emptyStringIsFalse(true).compile(template).execute(page);
  }

  private List<Map.Entry<String, String>> facts(Timeline timeline, int failures) {
    Progress result = history.result();
    return List.of(
        Map.entry("from first task to last", Iterables.getLast(timeline.ticks())),
        Map.entry("maps", Figures.count(result.maps().total())),
        Map.entry("reduces", Figures.count(result.reduces().total())),
        Map.entry(
            "nodes",
            Figures.count(
                attempts.stream().map(attempt -> attempt.span().node()).distinct().count())),
        Map.entry("attempts failed or lost", Figures.count(failures)));
  }

  private List<Bar> volumes() {
    Map<String, Long> volumes = new LinkedHashMap<>();
    volumes.put("Read", counters.getOrDefault(EngineCounter.BYTES_READ.name(), 0L));
    if (history.result().reduces().total() > 0) {
      volumes.put(
          "Emitted by maps", counters.getOrDefault(EngineCounter.MAP_OUTPUT_BYTES.name(), 0L));
      volumes.put(
          "Sent to reducers", counters.getOrDefault(EngineCounter.REDUCE_SHUFFLE_BYTES.name(), 0L));
    }
    volumes.put("Written", counters.getOrDefault(EngineCounter.BYTES_WRITTEN.name(), 0L));
    long most = Collections.max(volumes.values());
    return volumes.entrySet().stream()
        .map(
            volume ->
                new Bar(
                    volume.getKey(),
                    Figures.bytes(volume.getValue()),
                    Figures.percent(volume.getValue(), most)))
        .toList();
  }

  /** Where neighbours must share a bar, it shows the largest, so that no outlier is hidden. */
  private List<Bar> partitions() {
    long most = reduces.stream().mapToLong(Report::recordsOf).max().orElse(0);
    return Lists.partition(reduces, (reduces.size() - 1) / MAX_PARTITION_BARS + 1).stream()
        .map(neighbours -> Collections.max(neighbours, Comparator.comparingLong(Report::recordsOf)))
        .map(
            reduce ->
                new Bar(
                    reduce.attempt().task().partName(),
                    "%s records in, %s out"
                        .formatted(
                            Figures.count(recordsOf(reduce)),
                            Figures.bytes(reduce.count(EngineCounter.BYTES_WRITTEN))),
                    Figures.percent(recordsOf(reduce), most)))
        .toList();
  }

  private String partitionRange() {
    LongSummaryStatistics records =
        reduces.stream().mapToLong(Report::recordsOf).summaryStatistics();
    return "From %s to %s records."
            .formatted(Figures.count(records.getMin()), Figures.count(records.getMax()))
        + (reduces.size() > MAX_PARTITION_BARS
            ? " Each bar is the largest of several neighbours."
            : "");
  }

  private static long recordsOf(TaskResult reduce) {
    return reduce.count(EngineCounter.REDUCE_INPUT_RECORDS);
  }
}
