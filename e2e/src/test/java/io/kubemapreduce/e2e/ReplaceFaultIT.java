package io.kubemapreduce.e2e;

import static io.kubemapreduce.e2e.ProxiedJobs.CALM;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.e2e.FaultyProxy.Fault;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.coordinator.journal.Histories;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.CommitConflictException;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Strikes each request of a job that replaces a result in turn, and then runs one more job. */
@ExtendWith(TestbedExtension.class)
class ReplaceFaultIT {
  private static final String CLAIM = "PUT .*/_kmr/commit";
  private static final String ANY = ".*";
  private static final int FEWEST_REQUESTS = 30;
  private static final int MOST_PARTS = 3;
  private static final String WORD_COUNT =
      "java: {class: io.kubemapreduce.examples.WordCount}\nreduce: {partitions: %d}\nincremental: %b\n";

  private final Testbed testbed;
  private final Path directory;
  private ProxiedJobs jobs;
  private Location output;

  /** How the struck job differs from the one before and after it. */
  enum Change {
    FEWER_PARTS,
    ADDED_INPUT,
    NOTHING
  }

  ReplaceFaultIT(Testbed testbed, @TempDir Path directory) {
    this.testbed = testbed;
    this.directory = directory;
  }

  /** To the bucket, keys that are revoked are the same as {@code kill -9}. */
  @ParameterizedTest
  @CsvSource("FEWER_PARTS, ACCESS_DENIED")
  void aStruckCommitLeavesOneResultOrIsFinished(Change change, Fault fault) throws Exception {
    strikeEachRequest(change, fault, CLAIM);
  }

  @Tag("extended")
  @ParameterizedTest
  @CsvSource({
    "ADDED_INPUT, ACCESS_DENIED",
    "NOTHING, ACCESS_DENIED",
    "FEWER_PARTS, LOST_ANSWER",
    "NOTHING, LOST_ANSWER",
    "FEWER_PARTS, ERROR_IN_200",
    "FEWER_PARTS, BLANK_200",
    "FEWER_PARTS, CONFLICT",
    "FEWER_PARTS, PRECONDITION_FAILED"
  })
  void soDoesItWithOtherFaults(Change change, Fault fault) throws Exception {
    strikeEachRequest(change, fault, CLAIM);
  }

  @Tag("extended")
  @Test
  void aJobThatStopsAtAnyMomentLeavesOneResultOrIsFinished() throws Exception {
    strikeEachRequest(Change.FEWER_PARTS, Fault.ACCESS_DENIED, ANY);
  }

  @Test
  void keysThatMayNotDeleteFailTheJobAndLeaveTheOldResult() throws Exception {
    open("replace-no-delete");
    runBase(Change.FEWER_PARTS);
    Map<String, String> old = parts();

    Progress end =
        runChanged(
            Change.FEWER_PARTS,
            request -> request.matches("DELETE [^?]*") ? Fault.ACCESS_DENIED : Fault.NONE);

    assertThat(end.phase()).isEqualTo(Phase.FAILED);
    assertThat(end.message()).contains("To replace a result, a job has to delete its files.");
    assertThat(parts()).isEqualTo(old);
    assertThat(jobs.find("out")).hasSize(MOST_PARTS);
    assertNoUploads();
    assertThat(runChanged(Change.FEWER_PARTS, CALM).phase()).isEqualTo(Phase.SUCCEEDED);
    assertThat(jobs.find("out")).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"ERROR_IN_200", "BLANK_200"})
  void aDeleteThatOnlyLooksGrantedIsRepeated(Fault fault) throws Exception {
    open("replace-false-delete");
    jobs.bucket.put("out", "old");

    try (FaultyProxy proxy =
        new FaultyProxy(testbed.s3Endpoint(), new Strike("DELETE .*", 0, 1, fault))) {
      Store store = jobs.storeOf(output, proxy.endpoint());
      store.deleteIfUnchanged(store.stat(output).orElseThrow());
    }

    assertThat(jobs.bucket.keys("out")).isEmpty();
  }

  @Test
  void onlyTheListedVersionOfAFileIsDeleted() throws Exception {
    open("replace-versions");
    Store store = jobs.storeOf(output);
    jobs.bucket.put("out", "old");
    StoredFile listed = store.stat(output).orElseThrow();
    jobs.bucket.put("out", "new");

    store.deleteIfUnchanged(listed);
    assertThat(jobs.bucket.read("out")).isEqualTo("new");

    StoredFile current = store.stat(output).orElseThrow();
    store.deleteIfUnchanged(current);
    store.deleteIfUnchanged(current);
    assertThat(jobs.bucket.keys("out")).isEmpty();
  }

  @Test
  void anUploadIsPendingUntilItIsCompletedOrAborted() throws Exception {
    open("replace-pending");
    Store store = jobs.storeOf(output);
    FinishedUpload completed = upload(store, "completed");
    FinishedUpload aborted = upload(store, "aborted");
    assertThat(store.isPending(completed.upload())).isTrue();
    assertThat(store.isPending(aborted.upload())).isTrue();

    store.replace(completed);
    store.abort(aborted.upload());

    assertThat(store.isPending(completed.upload())).isFalse();
    assertThat(store.isPending(aborted.upload())).isFalse();
    assertThatThrownBy(() -> store.replace(aborted)).isInstanceOf(CommitConflictException.class);
    store.withdraw(aborted);
    assertThat(jobs.bucket.read("out")).isEqualTo("completed");
  }

  @Test
  void clearingTwinsSparesAnUploadThatIsToReplaceTheFile() throws Exception {
    open("replace-twins");
    Store store = jobs.storeOf(output);
    FinishedUpload old = uploadWithATwin("old");
    assertThat(jobs.uploadsOf("out")).isEqualTo(2);
    store.complete(old);
    assertThat(jobs.uploadsOf("out")).isZero();

    FinishedUpload winner = uploadWithATwin("winner");
    FinishedUpload loser = uploadWithATwin("loser");
    store.complete(old);
    store.abort(loser.upload());
    assertThat(store.isPending(winner.upload())).isTrue();

    store.replace(winner);
    assertThat(jobs.bucket.read("out")).isEqualTo("winner");
    assertThat(jobs.uploadsOf("out")).isZero();
  }

  /** Counts from the first request that matches. */
  private void strikeEachRequest(Change change, Fault fault, String from) throws Exception {
    open(
        "replace-%s-%s-%d"
            .formatted(change, fault, from.length())
            .toLowerCase(Locale.ROOT)
            .replace('_', '-'));
    runBase(change);
    Map<String, String> old = parts();
    List<String> oldKept = jobs.bucket.keys("out/_kmr/kept/");
    assertThat(runChanged(change, CALM).message().startsWith("Nothing has changed"))
        .isEqualTo(change == Change.NOTHING);
    Map<String, String> changed = parts();
    assertThat(changed.equals(old)).isEqualTo(change == Change.NOTHING);
    runBase(change);

    int inARow = fault == Fault.ACCESS_DENIED ? Integer.MAX_VALUE : 1;
    int halfCommits = 0;
    int strikes = 0;
    for (; ; strikes++) {
      Strike strike = new Strike(from, strikes, inARow, fault);
      Progress end = runChanged(change, strike);
      if (strike.struck.isEmpty()) {
        break;
      }
      try {
        halfCommits += checkAndRunAgain(change, end, old, changed) ? 1 : 0;
        assertThat(jobs.bucket.keys("out/_kmr/kept/")).isEqualTo(oldKept);
        if (from.equals(CLAIM)) {
          assertNoUploads(); // Before it, a worker may be stopped with an upload that nobody knows
          // of.
        }
        if (fault != Fault.ACCESS_DENIED && fault != Fault.PRECONDITION_FAILED) {
          assertThat(end.phase()).isEqualTo(Phase.SUCCEEDED);
        }
      } catch (AssertionError e) {
        throw new AssertionError(
            "%s at %s, after which: %s".formatted(fault, strike.struck.get(0), end.message()), e);
      }
    }
    assertThat(strikes).isGreaterThan(FEWEST_REQUESTS);
    if (fault == Fault.ACCESS_DENIED) {
      assertThat(halfCommits).isPositive();
    }
  }

  /** Returns whether the struck job had left half a commit. */
  private boolean checkAndRunAgain(
      Change change, Progress end, Map<String, String> old, Map<String, String> changed)
      throws Exception {
    Store store = jobs.storeOf(output);
    Optional<JobId> claimant = new OutputFolder(store, output, new JobId("", "", "")).claimant();
    boolean isHalf = jobs.bucket.keys("out/_SUCCESS").isEmpty();
    if (end.phase() == Phase.SUCCEEDED) {
      assertThat(parts()).isEqualTo(changed);
      assertThat(jobs.find("out")).hasSameSizeAs(changed.keySet());
    } else if (isHalf) {
      assertThatThrownBy(() -> jobs.find("out")).hasMessageContaining("is being replaced");
    } else {
      assertThat(parts()).isIn(old, changed);
    }

    runBase(change);

    if (isHalf) {
      assertThat(
              new Histories(store, output)
                  .of(claimant.orElseThrow().uid())
                  .orElseThrow()
                  .result()
                  .phase())
          .isEqualTo(Phase.SUCCEEDED);
    }
    assertThat(parts()).isEqualTo(old);
    assertThat(jobs.find("out")).hasSameSizeAs(old.keySet());
    assertThat(jobs.bucket.keys("out/_kmr/")).allMatch(key -> key.matches(".*/history|.*/kept/.*"));
    deleteOldHistories();
    return isHalf;
  }

  /** MinIO lists many folders slowly. */
  private void deleteOldHistories() throws Exception {
    String marker = jobs.bucket.read("out/_SUCCESS");
    for (String key : jobs.bucket.keys("out/_kmr/")) {
      if (key.endsWith("/history") && !marker.contains(Location.namesOf(key).get(2))) {
        jobs.bucket.delete(key);
      }
    }
  }

  private void open(String bucket) throws Exception {
    jobs = new ProxiedJobs(testbed, bucket, directory);
    output = Location.parse("s3://" + bucket + "/out");
    jobs.bucket.put("days/1", jobs.corpus.next(500));
  }

  private void runBase(Change change) throws Exception {
    jobs.bucket.delete("days/2");
    Progress end = run(change == Change.FEWER_PARTS ? MOST_PARTS : 2, change, CALM);
    assertThat(end.phase()).as(end.message()).isEqualTo(Phase.SUCCEEDED);
  }

  private Progress runChanged(Change change, Function<String, Fault> plan) throws Exception {
    if (change == Change.ADDED_INPUT) {
      jobs.bucket.put("days/2", "another day\n");
    }
    return run(2, change, plan);
  }

  private Progress run(int partitions, Change change, Function<String, Fault> plan)
      throws Exception {
    return jobs.run(
        WORD_COUNT.formatted(partitions, change != Change.FEWER_PARTS),
        "days",
        "out",
        "replace",
        plan);
  }

  private Map<String, String> parts() throws Exception {
    Map<String, String> parts = new TreeMap<>();
    for (String key : jobs.bucket.keys("out/part-")) {
      parts.put(key, jobs.bucket.read(key));
    }
    return parts;
  }

  private void assertNoUploads() throws Exception {
    for (int part = 0; part < MOST_PARTS; part++) {
      assertThat(jobs.uploadsOf("out/part-r-0000" + part)).as("uploads of part %d", part).isZero();
    }
  }

  /** The answer to its first beginning is lost. */
  private FinishedUpload uploadWithATwin(String text) throws Exception {
    try (FaultyProxy proxy =
        new FaultyProxy(testbed.s3Endpoint(), new Strike("POST .*", 0, 1, Fault.LOST_ANSWER))) {
      return upload(jobs.storeOf(output, proxy.endpoint()), text);
    }
  }

  private FinishedUpload upload(Store store, String text) throws IOException {
    try (Scratch scratch = new Scratch(directory, "parts")) {
      UploadStream upload = store.write(store.begin(output, output), scratch);
      upload.write(text.getBytes(UTF_8));
      return upload.finish();
    }
  }

  /** Spoils some requests in a row, after sparing some from the first one that matches. */
  private static final class Strike implements Function<String, Fault> {
    final List<String> struck = new CopyOnWriteArrayList<>();

    private final String from;
    private final int spared;
    private final int inARow;
    private final Fault fault;
    private int counted;

    Strike(String from, int spared, int inARow, Fault fault) {
      this.from = from;
      this.spared = spared;
      this.inARow = inARow;
      this.fault = fault;
    }

    @Override
    public synchronized Fault apply(String request) {
      if ((counted > 0 || request.matches(from)) && counted++ >= spared && struck.size() < inARow) {
        struck.add(request);
        return fault;
      }
      return Fault.NONE;
    }
  }
}
