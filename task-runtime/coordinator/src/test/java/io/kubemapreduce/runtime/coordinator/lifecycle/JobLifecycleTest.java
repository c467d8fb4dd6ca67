package io.kubemapreduce.runtime.coordinator.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.runtime.coordinator.TwoStages;
import io.kubemapreduce.runtime.coordinator.journal.Histories;
import io.kubemapreduce.runtime.coordinator.journal.Journal;
import io.kubemapreduce.runtime.coordinator.simulation.Fiber;
import io.kubemapreduce.runtime.coordinator.simulation.MemoryStore;
import io.kubemapreduce.runtime.coordinator.simulation.ModelCluster;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.PermissionDeniedException;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.OutputReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job's steps in storage, where the store or another job gets in their way. */
class JobLifecycleTest {
  private static final Location OUTPUT = Location.parse("s3://results/out");

  private static final Split SPLIT = ModelCluster.split(0, 10, List.of("node-0"));

  private MemoryStore store = new MemoryStore();
  private final List<String> jobsThatWorked = new ArrayList<>();

  @Test
  void aStoreThatIgnoresConditionsIsRefusedBeforeAnyWork() throws IOException {
    store =
        new MemoryStore() {
          @Override
          public boolean create(Location file, byte[] content) {
            files.put(file.key(), content);
            return true;
          }
        };

    Progress result = new Job("a").run();

    assertThat(result.message()).startsWith("The store of s3://results/out ignores If-None-Match");
    assertThat(jobsThatWorked).isEmpty();
    assertThat(store.files).containsOnlyKeys("out/_kmr/a/history");
  }

  @Test
  void aReplacedCoordinatorLeavesNoPageInAnOutputThatAnotherJobHasTaken() throws IOException {
    Job replaced = new Job("late");
    List<Progress> successor = new ArrayList<>();
    replaced.whilePlanning =
        () -> {
          new Job("first").run();
          return successor.add(new Job("late").run());
        };

    Progress result = replaced.run();

    assertThat(result).isEqualTo(successor.get(0));
    assertThat(jobsThatWorked).containsExactly("first");
    assertThat(store.files.keySet()).noneMatch(key -> key.contains("journal"));
  }

  @Test
  void theJobThatSucceedsClearsWhatADeadOneLeft() throws IOException {
    Job dead = new Job("dead");
    dead.beforeCommit =
        () -> {
          throw new IOException("killed");
        };
    assertThatThrownBy(dead::run).hasMessage("killed");
    assertThat(store.uploads).hasSize(2);

    assertThat(new Job("next").run().phase()).isEqualTo(Phase.SUCCEEDED);

    assertThat(store.uploads).isEmpty();
    assertThat(store.files)
        .containsOnlyKeys(
            "out/_SUCCESS", "out/_kmr/dead/history", "out/_kmr/next/history", "out/a", "out/b");
  }

  @Test
  void theNextJobClearsACommitWhoseUploadIsGoneAndThenRuns() throws IOException {
    cutShortAfter("a");
    store.uploads.clear();

    assertThat(new Job("next").run().phase()).isEqualTo(Phase.SUCCEEDED);

    assertThat(store.files.get("out/a")).asString(UTF_8).isEqualTo("upload-2");
    assertThat(store.files.get("out/b")).asString(UTF_8).isEqualTo("upload-3");
    assertThat(new Histories(store, OUTPUT).of("cut").orElseThrow().result().message())
        .startsWith("Something else aborted the upload of s3://results/out/b");
  }

  @Test
  void filesThatWereMovedAfterTheMarkerUndoNothing() throws IOException {
    cutShortAfter("_SUCCESS");
    store.files.remove("out/b");

    assertThat(new Job("cut").run().phase()).isEqualTo(Phase.SUCCEEDED);
    assertThat(store.files).containsKeys("out/_SUCCESS", "out/a");
  }

  @Test
  void aMarkerThatWasPutOnHalfACommitNeitherClearsItNorMakesItWhole() throws IOException {
    cutShortAfter("a");
    store.files.put("out/_SUCCESS", new byte[0]);

    assertThat(new Job("next").run().message()).contains("already exists");

    assertThat(store.files).containsKey("out/a");
    assertThatThrownBy(
            () -> new OutputReader(store, MemoryStore.IN_TURN).find(OUTPUT, none -> false))
        .hasMessageContaining("is not whole: b ");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClaimThatStaysForGoodIsFoundBeforeAnyWork(boolean isDamaged) throws IOException {
    store =
        new MemoryStore() {
          @Override
          public void delete(Location file) {
            throw new PermissionDeniedException("No delete.");
          }
        };
    new Job("first").run();
    store.files.keySet().removeIf(key -> !key.contains("_kmr"));
    if (isDamaged) {
      store.files.put("out/_kmr/commit", new byte[1]);
    }

    assertThat(new Job("next").run().message()).contains("has left s3://results/out/_kmr/commit");
    assertThat(jobsThatWorked).containsExactly("first");
  }

  @Test
  void aCopyOfHalfACommitIsNotFinishedInTheOriginal() throws IOException {
    cutShortAfter("a");
    Map.copyOf(store.files).forEach((key, content) -> store.files.put("copy/" + key, content));
    Job next = new Job("next", Location.parse("s3://results/copy/out"));

    assertThat(next.run().message())
        .contains("can be neither finished nor cleared", "which is not s3://results/copy/out");
    assertThat(store.files).doesNotContainKeys("out/b", "out/_SUCCESS");
  }

  @Test
  void keysThatMayNeitherAbortNorDeleteLeaveANote() throws IOException {
    store =
        new MemoryStore() {
          @Override
          public void abort(Upload upload) {
            throw new PermissionDeniedException("No abort.");
          }

          @Override
          public void delete(Location file) {
            throw new PermissionDeniedException("No delete.");
          }
        };
    Job first = new Job("a");
    first.beforeCommit =
        () -> {
          throw new IOException("killed");
        };
    assertThatThrownBy(first::run).hasMessage("killed");

    Progress result = new Job("a").run();

    assertThat(result.phase()).isEqualTo(Phase.SUCCEEDED);
    assertThat(result.message())
        .isEqualTo(
            "Uploads that it did not use stay hidden in the store: No abort. Its working files stay in s3://results/out/_kmr: No delete.");
  }

  private void cutShortAfter(String name) {
    store.watcher =
        (file, content) -> {
          if (file.name().equals(name)) {
            throw new Fiber.Killed();
          }
        };
    assertThatThrownBy(new Job("cut")::run).isInstanceOf(Fiber.Killed.class);
    store.watcher = (file, content) -> {};
  }

  /** A coordinator of one map, which writes the files a and b. */
  private final class Job {
    final OutputFolder output;
    Operation<?> whilePlanning = () -> "nothing";
    Operation<?> beforeCommit = () -> "nothing";

    Job(String uid) {
      this(uid, OUTPUT);
    }

    Job(String uid, Location location) {
      output =
          new OutputFolder(store, location, new JobId("default", uid, uid), MemoryStore.IN_TURN);
    }

    Progress run() throws IOException {
      return new TwoStages(output, List.of(SPLIT), 0).run(whilePlanning, this::runTasks);
    }

    private void runTasks(Journal journal) throws IOException {
      if (journal.entries().contains(new JournalEntry.Committing())) {
        return;
      }
      jobsThatWorked.add(output.job().uid());
      List<FinishedUpload> files = new ArrayList<>();
      for (String name : List.of("a", "b")) {
        Upload upload = store.begin(output.location().child(name), output.workFolder());
        journal.append(List.of(new JournalEntry.UploadOpened(upload)));
        files.add(new FinishedUpload(upload, upload.id().length(), List.of()));
      }
      beforeCommit.run();
      TaskResult result =
          new TaskResult(
              AttemptId.parse("map-0.1.1"),
              CounterValues.NONE,
              Distance.NODE,
              0,
              0,
              0,
              List.of(),
              files,
              null);
      journal.append(
          List.of(
              new JournalEntry.AttemptSucceeded(
                  result, new JournalEntry.AttemptSpan("node-0", 0, 1)),
              new JournalEntry.Committing()));
    }
  }
}
