package io.kubemapreduce.runtime.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.kubemapreduce.runtime.coordinator.journal.Histories;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.journal.Journal;
import io.kubemapreduce.runtime.coordinator.lifecycle.JobLifecycle;
import io.kubemapreduce.runtime.coordinator.scheduler.Scheduler;
import io.kubemapreduce.runtime.coordinator.simulation.MemoryStore;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.coordinator.state.Policy;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.MapOutput;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.protocol.WorkerId;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.NodeView;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import io.kubemapreduce.runtime.storage.DiskStore;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.OutputReader;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a release left in a bucket: a word count of three maps and two reduces, in each state. The
 * files never change.
 */
class ReleasedRecordsTest {
  private static final Path RELEASED = Path.of("src/test/resources/released/0.1.0");
  private static final Location BUCKET = Location.parse("s3://books");
  private static final Policy POLICY = new Policy(2, 2, false, 600);
  private static final NodeView NODE = new NodeView("node-2", "a", true, true, true, "agent");

  private final MemoryStore store = new MemoryStore();
  private final List<String> tasksRun = new ArrayList<>();

  @BeforeEach
  void fillTheBucket() throws IOException {
    Path books = RELEASED.resolve("books");
    try (Stream<Path> paths = Files.walk(books)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        store.files.put(books.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"books/succeeded", "books/hadoop", "local"})
  void anOutputOpensWithEveryField(String folder) throws IOException {
    Path output = RELEASED.resolve(folder);
    byte[] stored = Files.readAllBytes(output.resolve("_SUCCESS"));

    SuccessMarker marker = Json.read(stored, SuccessMarker.class);
    History history =
        new Histories(DiskStore.confinedTo(output), Location.parse("/")).latest().orElseThrow();

    assertSameJson(marker, stored);
    assertSameJson(
        history, Files.readAllBytes(output.resolve("_kmr/" + marker.job().uid() + "/history")));
    assertThat(history.result().counters()).isEqualTo(marker.counters());
    assertThat(marker.files())
        .isNotEmpty()
        .allSatisfy(file -> assertThat(output.resolve(file.name())).hasSize(file.size()));
  }

  @Test
  void theHistoryOfAFailedJobOpensWithEveryField() throws IOException {
    History history = new Histories(store, BUCKET.child("failed")).latest().orElseThrow();

    assertSameJson(history, store.files.get(folderOf("failed").workFolder().key() + "/history"));
    assertThat(history.result().message()).endsWith("no such shelf");
    assertThat(history.entriesOf(JournalEntry.AttemptFailed.class)).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "mid-map, map-00002 reduce-00000 reduce-00001",
    "mid-reduce, reduce-00001",
    "mid-commit, ''"
  })
  void aJobGoesOnFromItsJournalAndRedoesNothing(String name, String tasksLeft) throws IOException {
    OutputFolder output = folderOf(name);
    restoreUploads(output);

    Progress result =
        new JobLifecycle(output, POLICY, new Rest(name)).run(new JournalEntry.Started("new", 0));

    assertThat(result.phase()).as(result.message()).isEqualTo(Phase.SUCCEEDED);
    assertThat(String.join(" ", tasksRun)).isEqualTo(tasksLeft);
    assertThat(result.counters()).containsEntry("books.files", 3L);
    assertThat(store.uploads).isEmpty();
    assertThat(store.files.keySet())
        .filteredOn(key -> key.startsWith(name + "/"))
        .containsExactly(
            name + "/_SUCCESS",
            output.workFolder().key() + "/history",
            name + "/part-r-00000",
            name + "/part-r-00001");
  }

  @Test
  void theNextJobFinishesACommitThatAReleaseCutShort() throws IOException {
    OutputFolder cutShort = folderOf("mid-commit");
    restoreUploads(cutShort);
    OutputFolder next = cutShort.of(new JobId("default", "next", "uid-next"));

    Progress result =
        new JobLifecycle(next, POLICY, new Rest("mid-commit"))
            .run(new JournalEntry.Started("new", 0));

    assertThat(result.message()).contains("is the result of the job default/mid-commit");
    assertThat(Json.read(store.files.get("mid-commit/_SUCCESS"), SuccessMarker.class).files())
        .isEqualTo(Json.read(store.files.get("succeeded/_SUCCESS"), SuccessMarker.class).files());
    assertThat(store.files).containsKey("mid-commit/part-r-00001");
  }

  @Test
  void aLaterJobReadsOnlyTheOutputThatIsWhole() throws IOException {
    OutputReader reader = new OutputReader(store, MemoryStore.IN_TURN);

    assertThat(reader.find(BUCKET.child("succeeded"), none -> false)).hasSize(2);
    for (String name : List.of("failed", "mid-map", "mid-reduce", "mid-commit")) {
      assertThatThrownBy(() -> reader.find(BUCKET.child(name), none -> false))
          .hasMessageContaining("s3://books/" + name + ", which has no _SUCCESS");
    }
  }

  private OutputFolder folderOf(String name) {
    Location output = BUCKET.child(name);
    String uid = store.children(output.child("_kmr"), "", any -> true).folders().get(0).name();
    return new OutputFolder(store, output, new JobId("default", name, uid), MemoryStore.IN_TURN);
  }

  /** A bucket's uploads cannot be saved, so they are made again from the journal. */
  private void restoreUploads(OutputFolder output) throws IOException {
    Journal journal = new Journal(output);
    journal.read();
    for (JournalEntry entry : journal.entries()) {
      if (entry instanceof JournalEntry.UploadOpened opened) {
        Upload upload = opened.upload();
        if (store.files.replace(upload.target().key(), upload.id().getBytes(UTF_8)) == null) {
          store.uploads.add(upload);
        }
      }
    }
  }

  private static void assertSameJson(Object read, byte[] stored) throws IOException {
    assertThat(Json.read(Json.write(read), JsonNode.class))
        .isEqualTo(Json.read(stored, JsonNode.class));
  }

  /** Runs at once each task that the scheduler hands out. */
  private final class Rest implements JobLifecycle.Work {
    private final Location output;
    private Scheduler scheduler;

    Rest(String name) {
      output = BUCKET.child(name);
    }

    @Override
    public List<JournalEntry> plan() {
      throw new AssertionError("the job was planned again");
    }

    @Override
    public void runTasks(Journal journal) throws IOException {
      scheduler = new Scheduler(POLICY, journal.entries(), 0);
      for (int round = 0; round < 10; round++) {
        scheduler.observe(new SyncRequest(round, -1, List.of(NODE), List.of(), 1, 1, false), 0);
        for (WorkerRequest worker : scheduler.workersToStart()) {
          if (worker.role() == Role.MAP || scheduler.areMapsDone()) {
            work(new WorkerId(worker.name(), NODE.name()));
          }
        }
      }
      journal.append(scheduler.drainJournal());
    }

    @Override
    public Progress progress() {
      return scheduler == null ? Progress.of(Phase.PLANNING, "") : scheduler.progress();
    }

    private void work(WorkerId worker) {
      for (Assignment next; (next = scheduler.next(worker, 0).assignment()) != null; ) {
        AttemptId attempt = next.attempt();
        tasksRun.add(attempt.task().toString());
        scheduler.succeeded(attempt.task().isMap() ? map(attempt) : reduce(attempt), 0);
      }
    }

    private TaskResult map(AttemptId attempt) {
      return new TaskResult(
          attempt, Map.of("books.files", 1L), Distance.NODE, 1, 1, List.of(), List.of());
    }

    private TaskResult reduce(AttemptId attempt) {
      long input =
          scheduler.mapOutputs(0).outputs().stream().mapToLong(MapOutput::inputDigestTerm).sum();
      Upload part = store.begin(output.child(attempt.task().partName()), output);
      List<FinishedUpload> files = List.of(new FinishedUpload(part, 1, List.of("etag")));
      return new TaskResult(attempt, Map.of(), null, input, 0, List.of(), files);
    }
  }
}
