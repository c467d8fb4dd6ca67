package io.kubemapreduce.e2e.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.runtime.model.concurrent.Batches;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.CommitConflictException;
import io.kubemapreduce.runtime.storage.Listing;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What jobs need of an S3 server. {@code -Dfuzz.rounds} gives the races more rounds. */
@TestInstance(PER_CLASS)
abstract class StoreContract {
  private static final int WRITE_BYTES = 1 << 20;
  private static final int RACERS = 16;
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 3);

  private S3Server server;
  private Account account;
  private Bucket bucket;
  private Store store;
  private Location folder;

  abstract S3Server start(Path directory) throws IOException;

  @BeforeAll
  void startServer(@TempDir Path directory) throws Exception {
    server = start(directory);
    account = Account.adminOf(server, directory);
    bucket = server.bucket("contract");

    store = account.storeOf(Location.parse("s3://contract"));
  }

  @BeforeEach
  void chooseFolder(TestInfo test) {
    folder = Location.parse("s3://contract/" + test.getTestMethod().orElseThrow().getName());
  }

  @AfterAll
  void stopServer() throws Exception {
    server.close();
  }

  @Test
  void readsRangesOfTheVersionThatWasListed() throws Exception {
    Location location = folder.child("digits");
    bucket.put(location.key(), "0123456789");
    StoredFile file = store.stat(location).orElseThrow();

    assertThat(List.of(read(file, 0, 10), read(file, 3, 5), read(file, 9, 10), read(file, 4, 4)))
        .containsExactly("0123456789", "34", "9", "");

    bucket.put(location.key(), "9876543210");
    assertThatThrownBy(() -> read(file, 3, 5)).hasMessage(file.changed().getMessage());
    store.delete(location);
    assertThatThrownBy(() -> read(file, 3, 5)).hasMessage(file.changed().getMessage());
  }

  @Test
  void keepsEmptyObjects() throws Exception {
    store.create(folder.child("put"), new byte[0]);
    store.complete(upload(folder.child("uploaded"), ""));

    assertThat(store.children(folder, "", any -> true).files())
        .extracting(StoredFile::size)
        .containsExactly(0L, 0L);
    assertThat(store.get(folder.child("put")).orElseThrow()).isEmpty();
    assertThat(store.get(folder.child("uploaded")).orElseThrow()).isEmpty();
    assertThat(store.get(folder.child("absent"))).isEmpty();
  }

  @Test
  void listsMoreThanAPageAndOddNames() throws Exception {
    List<String> names = new ArrayList<>(List.of("a b+c", "100%25", "é?x=1#&", "deep/er"));
    IntStream.range(0, 1_001).forEach(i -> names.add("file-" + i));
    Batches.PARALLEL.forEach(names, name -> store.create(folder.child(name), new byte[0]));

    List<String> walked = new ArrayList<>();
    store.walk(folder, any -> true, file -> walked.add(folder.pathTo(file.location())));
    Listing children = store.children(folder, "", any -> true);

    assertThat(walked.stream().sorted()).isEqualTo(names.stream().sorted().toList());
    assertThat(children.files()).hasSize(names.size() - 1);
    assertThat(children.folders()).containsExactly(folder.child("deep"));
  }

  @Test
  void createsOnlyWhatIsAbsent() throws Exception {
    Location file = folder.child("file");

    assertThat(store.create(file, new byte[] {1})).isTrue();
    assertThat(store.create(file, new byte[] {1})).as("a repeat").isTrue();
    assertThat(store.create(file, new byte[] {2})).isFalse();
    assertThat(store.get(file).orElseThrow()).containsExactly(1);
  }

  @Test
  void anUploadAppearsWholeAndReplacesOnlyWhenToldTo() throws Exception {
    Location file = folder.child("file");
    String severalParts = "0123456789abcdef".repeat((1 << 20) + 1);
    FinishedUpload first = upload(file, severalParts);
    FinishedUpload second = upload(file, "second");
    FinishedUpload third = upload(file, "third");
    assertThat(first.parts()).hasSize(2);
    assertThat(store.isPending(first.upload())).isTrue();
    assertThat(store.stat(file)).isEmpty();

    store.complete(first);
    store.complete(first);
    assertThatThrownBy(() -> store.complete(second)).isInstanceOf(CommitConflictException.class);
    assertThat(bucket.read(file.key()).equals(severalParts)).as("the first stays").isTrue();

    store.replace(third);
    store.withdraw(first);
    assertThat(bucket.read(file.key())).isEqualTo("third");
    store.withdraw(third);
    assertThat(store.stat(file)).isEmpty();
  }

  @Test
  void anUploadThatLacksAPartIsGivenUp() throws Exception {
    FinishedUpload whole = upload(folder.child("file"), "x".repeat(16 << 20));
    FinishedUpload lacking =
        new FinishedUpload(
            whole.upload(), 2 * whole.size(), Collections.nCopies(2, whole.parts().get(0)));

    assertThatThrownBy(() -> store.complete(lacking)).isInstanceOf(CommitConflictException.class);
    assertThat(store.stat(folder.child("file"))).isEmpty();
    assertThat(store.isPending(whole.upload())).isFalse();
  }

  @Test
  void anAbortedUploadNeverAppears() throws Exception {
    FinishedUpload finished = upload(folder.child("file"), "text");

    store.abort(finished.upload());
    store.abort(finished.upload());

    assertThatThrownBy(() -> store.complete(finished)).isInstanceOf(CommitConflictException.class);
    assertThat(store.stat(folder.child("file"))).isEmpty();
    assertThat(store.isPending(finished.upload())).isFalse();
  }

  @Test
  void anUploadThatMayHaveTwinsIsCompleted() throws Exception {
    Location file = folder.child("file");
    store.begin(file, folder);
    FinishedUpload sent = upload(file, "text");
    Upload retried =
        new Upload(file, sent.upload().id(), /* mayHaveTwins= */ true, sent.upload().stamp());

    store.complete(new FinishedUpload(retried, sent.size(), sent.parts()));

    assertThat(bucket.read(file.key())).isEqualTo("text");
  }

  @Test
  void oneOfManyCreatesWins() throws Exception {
    inEachRound(
        file -> {
          int winner =
              soleWinner(racer -> () -> store.create(file, ("racer " + racer).getBytes(UTF_8)));
          assertThat(store.get(file).orElseThrow()).asString(UTF_8).isEqualTo("racer " + winner);
        });
  }

  @Test
  void oneOfManyCompletionsWins() throws Exception {
    inEachRound(
        file -> {
          int winner =
              soleWinner(
                  racer -> {
                    FinishedUpload finished = upload(file, "racer " + racer);
                    return () -> completes(finished);
                  });
          assertThat(store.get(file).orElseThrow()).asString(UTF_8).isEqualTo("racer " + winner);
        });
  }

  /** A coordinator and its successor may both be at the same step. */
  @Test
  void manyMayCompleteTheSameUpload() throws Exception {
    inEachRound(
        file -> {
          FinishedUpload finished = upload(file, "text");

          assertThat(winners(racer -> () -> completes(finished))).hasSize(RACERS);
          assertThat(store.get(file).orElseThrow()).asString(UTF_8).isEqualTo("text");
        });
  }

  @Test
  void oneOfManyCommitsWins() throws Exception {
    inEachRound(
        output -> {
          int winner =
              soleWinner(
                  racer -> {
                    OutputFolder own = new OutputFolder(store, output, racerId(racer));
                    List<FinishedUpload> files =
                        List.of(
                            upload(output.child("part-0"), racer + "\n"),
                            upload(output.child("part-1"), racer + "\n"));
                    return () -> commits(own, files);
                  });

          for (String part : List.of("part-0", "part-1")) {
            assertThat(store.get(output.child(part)).orElseThrow())
                .asString(UTF_8)
                .isEqualTo(winner + "\n");
          }
          assertThat(new OutputFolder(store, output, racerId(winner)).isIntact()).isTrue();
        });
  }

  @Test
  void aJobCreatesItsResultAndAnotherReplacesIt() throws Exception {
    Location input = folder.child("in");
    Location output = folder.child("out");
    String create = Account.countLines(input.toString(), output.toString(), "create");
    bucket.put(input.key(), "a\nb\na\n");

    assertSucceeds(create);
    assertThat(bucket.outputLines(output.key())).containsExactlyInAnyOrder("a\t2", "b\t1");
    assertThat(account.run(create).message()).contains("already exists");

    bucket.put(input.key(), "c\n");
    assertSucceeds(Account.countLines(input.toString(), output.toString(), "replace"));
    assertThat(bucket.outputLines(output.key())).containsExactly("c\t1");

    assertSucceeds(
        Account.countLines(output.toString(), folder.child("next").toString(), "create"));
    for (String key : bucket.keys(output.prefix())) {
      bucket.delete(key);
    }
    assertSucceeds(create);
  }

  @Test
  void theDoctorFindsNoFaultAndLeavesNothing() throws Exception {
    bucket.put(folder.child("in").key(), "a\n");

    assertThat(account.examine(Account.countLines(folder + "/in", folder + "/out", "create")))
        .hasSize(2)
        .allMatch(finding -> finding.startsWith("OK"));
    assertThat(bucket.keys(folder.prefix())).containsExactly(folder.child("in").key());
  }

  private void assertSucceeds(String spec) throws Exception {
    Progress end = account.run(spec);
    assertThat(end.phase()).as(end.message()).isEqualTo(Phase.SUCCEEDED);
  }

  /** Gives each round a place of its own. They run side by side, since losers mostly wait. */
  private void inEachRound(Threads.Action<Location> race) throws IOException {
    Batches.atOnce(ROUNDS)
        .forEach(
            IntStream.range(0, ROUNDS).mapToObj(round -> folder.child("round-" + round)).toList(),
            race);
  }

  private static JobId racerId(int racer) {
    return new JobId("race", "job", "uid-" + racer);
  }

  /** Gets a racer ready, and returns the step that says whether it has won. */
  private interface Entrant {
    Callable<Boolean> prepare(int racer) throws IOException;
  }

  private static int soleWinner(Entrant entrant) throws IOException {
    List<Integer> winners = winners(entrant);
    assertThat(winners).as("the winners").hasSize(1);
    return winners.get(0);
  }

  private static List<Integer> winners(Entrant entrant) throws IOException {
    CyclicBarrier start = new CyclicBarrier(RACERS);
    List<Callable<Boolean>> steps = new ArrayList<>();
    for (int racer = 0; racer < RACERS; racer++) {
      steps.add(entrant.prepare(racer));
    }
    List<Future<Boolean>> outcomes =
        steps.stream()
            .map(
                step ->
                    Threads.start(
                        "racer",
                        () -> {
                          start.await();
                          return step.call();
                        }))
            .toList();
    List<Integer> winners = new ArrayList<>();
    for (int racer = 0; racer < RACERS; racer++) {
      if (Threads.await(outcomes.get(racer))) {
        winners.add(racer);
      }
    }
    return winners;
  }

  private boolean completes(FinishedUpload finished) throws IOException {
    try {
      store.complete(finished);
      return true;
    } catch (CommitConflictException lost) {
      return false;
    }
  }

  private static boolean commits(OutputFolder output, List<FinishedUpload> files)
      throws IOException {
    try {
      output.claim(files);
    } catch (FatalException lost) {
      output.release();
      return false;
    }
    output.publish(files, Map.of());
    output.release();
    return true;
  }

  private FinishedUpload upload(Location target, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    try (Scratch scratch = new Scratch(account.directory(), "upload");
        UploadStream stream = store.write(store.begin(target, folder), scratch)) {
      for (int start = 0; start < bytes.length; start += WRITE_BYTES) {
        stream.write(bytes, start, Math.min(WRITE_BYTES, bytes.length - start));
      }
      return stream.finish();
    }
  }

  private String read(StoredFile file, long start, long end) throws IOException {
    try (InputStream range = store.read(file, start, end)) {
      return new String(range.readAllBytes(), UTF_8);
    }
  }
}
