package io.kubemapreduce.runtime.coordinator.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.TaskPolicy;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each question is put to a state that has just been replayed, as after a restart. */
class OutputNamesTest {
  private static final Location OUT = Location.parse("s3://b/out");

  private final List<JournalEntry> journal = new ArrayList<>();

  @BeforeEach
  void planTwoMapsAndTwoReduces() {
    Split split = Split.opaque(1, List.of());
    journal.add(
        new JournalEntry.StagesAdded(
            Dataflow.mapReduce(
                1,
                new Source.Splits(List.of(split, split)),
                "main",
                new Sink.Shuffle(2, false),
                new Destination(
                    OUT, new JobId("default", "job", "uid"), List.of(), Destination.Mode.CREATE),
                new TaskPolicy(2, false, 600))));
  }

  @Test
  void aNameThatAnotherTaskHasIsRefused() {
    choose(result(TaskId.map(0), 1, "a/b", "a/b.txt"));

    for (String name : List.of("a", "a/b", "a/b/c/d")) {
      assertThat(refusalOf(TaskId.map(1), name).orElseThrow())
          .contains("map-00000", "map-00001", "s3://b/out/" + name);
    }
    assertThat(refusalOf(TaskId.map(1), "a.b", "a0", "a/b0", "a/bc/d", "b")).isEmpty();
  }

  @Test
  void aTaskThatRunsAgainMayKeepItsNamesOrGiveThemUp() {
    TaskResult first = choose(result(TaskId.map(0), 1, "a"));
    journal.add(new JournalEntry.OutputLost(first.attempt(), "its node is gone"));

    assertThat(refusalOf(TaskId.map(0), "a")).isEmpty();
    assertThat(refusalOf(TaskId.map(1), "a")).isPresent();
    choose(result(TaskId.map(0), 2, "b"));
    assertThat(refusalOf(TaskId.map(1), "a")).isEmpty();
    assertThat(refusalOf(TaskId.map(1), "b")).isPresent();
  }

  @Test
  void aResultWhoseInputHasChangedHoldsNoName() {
    TaskResult first = choose(result(TaskId.map(0), 1));
    choose(result(TaskId.map(1), 1));
    choose(result(TaskId.reduce(0), 1, "a"));
    journal.add(new JournalEntry.OutputLost(first.attempt(), "its node is gone"));
    choose(result(TaskId.map(0), 2));

    assertThat(refusalOf(TaskId.reduce(1), "a")).isEmpty();
    choose(result(TaskId.reduce(1), 1, "a"));
    assertThat(refusalOf(TaskId.reduce(0), "a")).isPresent();
  }

  private Optional<String> refusalOf(TaskId task, String... names) {
    return JobState.replay(journal).refusalOf(result(task, 9, names));
  }

  private TaskResult choose(TaskResult result) {
    journal.add(
        new JournalEntry.AttemptSucceeded(result, new JournalEntry.AttemptSpan("node", 0, 1)));
    return result;
  }

  /** Each attempt has other output. */
  private static TaskResult result(TaskId task, int attempt, String... names) {
    List<FinishedUpload> files =
        Stream.of(names)
            .map(name -> new FinishedUpload(new Upload(OUT.child(name), name), 0, List.of()))
            .toList();
    return new TaskResult(
        new AttemptId(task, 1, attempt),
        CounterValues.NONE,
        null,
        0,
        attempt,
        0,
        List.of(),
        files,
        null);
  }
}
