package io.kubemapreduce.runtime.coordinator.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.reflect.Reflection;
import io.kubemapreduce.runtime.coordinator.TwoStages;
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
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.OutputReader;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Moments of a replacement that the simulation's seeds seldom meet, or do not have. */
class ReplacementTest {
  private static final Location OUTPUT = Location.parse("s3://results/out");
  private static final String OLD_MARKER_GOES = "deleteIfUnchanged .*/_SUCCESS.*";

  private final MemoryStore bucket = new MemoryStore();
  private final Map<String, String> old;
  private final byte[] oldMarker;

  ReplacementTest() throws IOException {
    new Job("old", "a", "b").run();
    old = visibleFiles();
    oldMarker = bucket.files.get("out/_SUCCESS");
  }

  @Test
  void aCoordinatorThatWakesAfterItsCommitWasGivenUpLeavesTheOldResult() throws IOException {
    Job sleeper =
        new Job("new", "a")
            .before(
                OLD_MARKER_GOES,
                () -> {
                  bucket.uploads.clear();
                  return new Job("new", "a").run();
                });

    assertThat(sleeper.run().message()).endsWith("so the earlier result stays.");

    assertThat(visibleFiles()).isEqualTo(old);
    assertThat(reader().find(OUTPUT, none -> false)).hasSize(2);
    assertThat(new Job("next", "c").run().phase()).isEqualTo(Phase.SUCCEEDED);
  }

  @Test
  void aCoordinatorThatWakesWhileItsCommitIsGivenUpDeletesNoFile() throws IOException {
    Job sleeper =
        new Job("new", "a")
            .before(
                OLD_MARKER_GOES,
                () -> {
                  bucket.uploads.clear();
                  return catchThrowable(
                      new Job("new", "a").before("create .*/history", ReplacementTest::die)::run);
                });

    assertThatThrownBy(sleeper::run).isInstanceOf(Journal.SupersededException.class);

    assertThat(visibleFiles()).isEqualTo(old);
  }

  @Test
  void aCoordinatorThatWakesInTheNextCommitWritesNoMarker() throws IOException {
    Job sleeper =
        new Job("new", "a")
            .before(
                "replace .*",
                () -> {
                  new Job("new", "a").run();
                  return catchThrowable(
                      new Job("next", "a").before("replace .*", ReplacementTest::die)::run);
                });

    assertThat(sleeper.run().phase()).isEqualTo(Phase.SUCCEEDED);

    assertThat(bucket.files).containsKey("out/_kmr/commit").doesNotContainKey("out/_SUCCESS");
  }

  @Test
  void aLostCommitLeavesNoNewFileUnderAnOldMarkerThatCameLate() throws IOException {
    Job job =
        new Job("new", "c", "a", "b")
            .before(
                "replace .*",
                () -> {
                  bucket.uploads.clear();
                  return bucket.files.put("out/_SUCCESS", oldMarker);
                });

    assertThat(job.run().phase()).isEqualTo(Phase.FAILED);

    assertThat(visibleFiles()).isEqualTo(old);
  }

  @Test
  void aLostCommitLeavesNoMixtureUnderAnOldMarkerThatCameLate() throws IOException {
    Job job =
        new Job("new", "a", "b")
            .before(
                "replace .*out/b.*",
                () -> {
                  bucket.uploads.clear();
                  return bucket.files.put("out/_SUCCESS", oldMarker);
                });

    assertThat(job.run().phase()).isEqualTo(Phase.FAILED);

    assertThat(visibleFiles()).isEmpty();
  }

  @Test
  void aJobThatHasClaimedIsNotFailedByTheOwnerOfAMarkerThatCameLate() throws IOException {
    new Job("second", "a", "b").run();
    Job third =
        new Job("third", "a", "b")
            .before(
                "replace .*out/b.*",
                () -> {
                  bucket.files.put("out/_SUCCESS", oldMarker);
                  return new Job("old").run();
                });

    assertThat(third.run().phase()).isEqualTo(Phase.SUCCEEDED);

    assertThat(reader().marker(OUTPUT).orElseThrow().job().uid()).isEqualTo("third");
  }

  @Test
  void aFileThatComesJustBeforeTheClaimFailsTheJobByName() throws IOException {
    Job job =
        new Job("new", "a")
            .before("create .*/_kmr/commit", () -> bucket.files.put("out/mine", new byte[1]));

    assertThat(job.run().message()).contains("no job's _SUCCESS there lists: mine.");

    assertThat(visibleFiles()).containsAllEntriesOf(old).containsKey("mine");
  }

  @Test
  void aReaderGoesOnToAResultThatCameWhileItLookedForMissingFiles() throws IOException {
    bucket.files.remove("out/b");
    bucket.files.put(
        "out/_SUCCESS",
        new String(oldMarker, UTF_8).replace(",\"replaces\":true", "").getBytes(UTF_8));
    Job reading = new Job("reader");
    reading.before("get .*/_SUCCESS.*", () -> reading.before("walk .*", new Job("new", "c")::run));

    assertThat(new OutputReader(reading.store, MemoryStore.IN_TURN).find(OUTPUT, none -> false))
        .extracting(file -> file.location().name())
        .containsExactly("c");
  }

  private static Object die() {
    throw new Fiber.Killed();
  }

  private OutputReader reader() {
    return new OutputReader(bucket, MemoryStore.IN_TURN, Duration.ZERO);
  }

  /** Returns the content of the part files and of the marker. */
  private Map<String, String> visibleFiles() {
    return bucket.children(OUTPUT, "", any -> true).files().stream()
        .map(StoredFile::location)
        .collect(
            Collectors.toMap(
                Location::name, file -> new String(bucket.files.get(file.key()), UTF_8)));
  }

  /** A coordinator of one map in mode replace. */
  private final class Job {
    final Store store =
        Reflection.newProxy(Store.class, (proxy, method, arguments) -> request(method, arguments));

    private final OutputFolder output;
    private final List<String> names;
    private String moment = "";
    private Operation<?> interlude = () -> "nothing";

    Job(String uid, String... names) {
      this.names = List.of(names);
      output = new OutputFolder(store, OUTPUT, new JobId("default", uid, uid), MemoryStore.IN_TURN);
    }

    /**
     * Has something happen before the first request that matches, as its method and first argument.
     */
    Job before(String request, Operation<?> action) {
      moment = request;
      interlude = action;
      return this;
    }

    Progress run() throws IOException {
      Split split = ModelCluster.split(0, 10, List.of("node-0"));
      return new TwoStages(output, List.of(split), 0, Destination.Mode.REPLACE)
          .run(() -> "nothing", this::runTasks);
    }

    private Object request(Method method, Object[] arguments) throws Throwable {
      if ((method.getName() + " " + arguments[0]).matches(moment)) {
        moment = "";
        interlude.run();
      }
      try {
        return method.invoke(bucket, arguments);
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    }

    private void runTasks(Journal journal) throws IOException {
      if (journal.entries().contains(new JournalEntry.Committing())) {
        return;
      }
      List<FinishedUpload> files = new ArrayList<>();
      for (String name : names) {
        Upload upload = bucket.begin(OUTPUT.child(name), output.workFolder());
        journal.append(List.of(new JournalEntry.UploadOpened(upload)));
        files.add(new FinishedUpload(upload, upload.id().length(), List.of()));
      }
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
