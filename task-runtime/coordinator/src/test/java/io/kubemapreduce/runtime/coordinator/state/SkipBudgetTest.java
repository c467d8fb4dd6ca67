package io.kubemapreduce.runtime.coordinator.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.SkipLimits;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.TaskPolicy;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SkipBudgetTest {
  private final List<JournalEntry> journal = new ArrayList<>();

  @Test
  void aTaskWhoseOutputWasLostCountsOnceAlsoAfterARestart() {
    Split split = Split.opaque(1, List.of());
    journal.add(
        new JournalEntry.StagesAdded(
            Dataflow.mapReduce(
                1,
                new Source.Splits(List.of(split, split), new SkipLimits(5, 0)),
                "main",
                new Sink.Shuffle(1, false),
                new Destination(
                    Location.parse("s3://b/out"),
                    new JobId("default", "job", "uid"),
                    List.of(),
                    Destination.Mode.CREATE),
                new TaskPolicy(2, false, 600))));
    choose(skipping(0, 1, 3));
    journal.add(
        new JournalEntry.OutputLost(new AttemptId(TaskId.map(0), 1, 1), "its node is gone"));

    assertThat(JobState.replay(journal).refusalOf(skipping(0, 2, 3))).isEmpty();
    choose(skipping(0, 2, 3));
    JobState state = JobState.replay(journal);
    assertThat(state.refusalOf(skipping(1, 1, 2))).isEmpty();
    assertThat(state.refusalOf(skipping(1, 1, 3)).orElseThrow()).contains("6 bad records");
  }

  private void choose(TaskResult result) {
    journal.add(
        new JournalEntry.AttemptSucceeded(result, new JournalEntry.AttemptSpan("node", 0, 1)));
  }

  private static TaskResult skipping(int map, int attempt, long records) {
    return new TaskResult(
        new AttemptId(TaskId.map(map), 1, attempt),
        new CounterValues(Map.of(EngineCounter.SKIPPED_RECORDS, records), Map.of()),
        null,
        0,
        0,
        0,
        List.of(),
        List.of(),
        null);
  }
}
