package io.kubemapreduce.runtime.engine.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.OutputOptions;
import io.kubemapreduce.runtime.storage.DiskStore;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commit on the local disk, with two jobs that aim at one folder. */
class OutputFolderTest {
  private static final JobId JOB = new JobId("default", "count", "uid-ours");

  @TempDir private Path folder;
  private Path out;
  private OutputFolder ours;
  private OutputFolder rival;

  @BeforeEach
  void aimAtOneFolder() throws IOException {
    out = folder.resolve("out");
    Store disk = DiskStore.confinedTo(folder);
    Location location = new Location(Location.Scheme.FILE, "", "out");
    ours = new OutputFolder(disk, location, JOB);
    rival = new OutputFolder(disk, location, new JobId("default", "count", "uid-rival"));
  }

  @Test
  void onlyTheWinnersAppearAndOnlyWhenPublished() throws IOException {
    FinishedUpload loser = attempt(ours, 0, "slow");
    List<FinishedUpload> winners = List.of(attempt(ours, 0, "quick"), attempt(ours, 1, "other"));
    ours.claim(winners);
    assertThat(out.toFile().list()).containsExactly("_kmr");

    ours.publish(winners, Map.of());
    ours.abort(List.of(loser.upload()));
    ours.release();

    try (Stream<Path> paths = Files.walk(out)) {
      assertThat(paths.filter(Files::isRegularFile).map(path -> out.relativize(path).toString()))
          .containsExactlyInAnyOrder("part-r-00000", "part-r-00001", "_SUCCESS");
    }
    assertThat(out.resolve("part-r-00000")).hasContent("quick");
    assertThat(out.resolve("part-r-00001")).hasContent("other");
  }

  @Test
  void theMarkerNamesTheJobItsFilesAndItsCounters() throws IOException {
    ours.publish(List.of(attempt(ours, 0, "line")), Map.of("words.rare", 3L));

    assertThat(Json.read(Files.readAllBytes(out.resolve("_SUCCESS")), SuccessMarker.class))
        .isEqualTo(
            new SuccessMarker(
                1,
                JOB,
                List.of(new SuccessMarker.File("part-r-00000", 5, null, null)),
                Map.of("words.rare", 3L),
                null));
  }

  @Test
  void aSuccessorMayRepeatEachStep() throws IOException {
    List<FinishedUpload> winners = List.of(attempt(ours, 0, "first"), attempt(ours, 1, "second"));
    ours.claim(winners);
    ours.claim(winners);
    ours.store().complete(winners.get(0));

    ours.publish(winners, Map.of());
    ours.publish(winners, Map.of("counted.again", 1L));

    assertThat(out.resolve("part-r-00000")).hasContent("first");
    assertThat(out.resolve("part-r-00001")).hasContent("second");
    assertThat(out.resolve("_SUCCESS")).exists();
  }

  @Test
  void aClaimHoldsUntilItsOwnJobGivesItUp() throws IOException {
    ours.claim(List.of());
    rival.release();
    assertThatExceptionOfType(FatalException.class)
        .isThrownBy(() -> rival.claim(List.of()))
        .withMessageStartingWith("Another job is committing to /out");

    ours.release();
    assertThatNoException().isThrownBy(() -> rival.claim(List.of()));
  }

  @Test
  void aJobThatEndsSecondLeavesTheFirstOnesOutputAlone() throws IOException {
    List<FinishedUpload> late = List.of(attempt(rival, 0, "late"));
    List<FinishedUpload> early = List.of(attempt(ours, 0, "early"));
    ours.claim(early);
    ours.publish(early, Map.of());
    ours.release();

    assertThatExceptionOfType(FatalException.class)
        .isThrownBy(() -> rival.claim(late))
        .withMessageStartingWith("The output /out already exists");
    rival.abort(List.of(late.get(0).upload()));
    rival.release();
    assertThat(out.resolve("part-r-00000")).hasContent("early");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out", "out/notes.txt", "out/.hidden", "out/_SUCCESS", "out/a/b"})
  void anythingThatExistsIsRefused(String name) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.createFile(file);

    assertThatExceptionOfType(FatalException.class)
        .isThrownBy(ours::requireEmpty)
        .withMessage("The output /out already exists; delete it or choose another output path.");
  }

  @Test
  void aPartThatSomethingElseWroteIsKeptAndPreventsSuccess() throws IOException {
    List<FinishedUpload> winners = List.of(attempt(ours, 0, "ours"));
    ours.claim(winners);
    Path intruder = Files.writeString(out.resolve("part-r-00000"), "theirs");

    assertThatThrownBy(() -> ours.publish(winners, Map.of())).isInstanceOf(FatalException.class);
    assertThat(intruder).hasContent("theirs");
    assertThat(out.resolve("_SUCCESS")).doesNotExist();
  }

  @Test
  void aMarkerThatSomethingElseWroteIsNotTakenForSuccess() throws IOException {
    ours.claim(List.of());
    Files.createFile(out.resolve("_SUCCESS"));

    assertThatExceptionOfType(FatalException.class)
        .isThrownBy(() -> ours.publish(List.of(), Map.of()))
        .withMessage("Something else wrote /out/_SUCCESS during the commit.");
  }

  private FinishedUpload attempt(OutputFolder output, int partition, String line)
      throws IOException {
    try (Scratch scratch = new Scratch(folder, "scratch");
        TaskOutput part =
            new TaskOutput(
                new Uploads(output, upload -> {}, scratch),
                new OutputFormat(OutputOptions.DEFAULT, null),
                TaskId.reduce(partition).partName(),
                scratch,
                new Counters(),
                EngineCounter.REDUCE_OUTPUT_RECORDS)) {
      part.main().write(line, Nothing.NOTHING);
      return part.finish().get(0);
    }
  }
}
