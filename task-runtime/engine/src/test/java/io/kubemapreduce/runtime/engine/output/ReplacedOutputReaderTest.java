package io.kubemapreduce.runtime.engine.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.runtime.model.concurrent.Batches;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.storage.DiskStore;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.OutputReader;
import io.kubemapreduce.runtime.storage.commit.Replacement;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a reader makes of a folder on the local disk whose result is being replaced. */
class ReplacedOutputReaderTest {
  private static final Location OUT = new Location(Location.Scheme.FILE, "", "out");
  private static final Replacement.Fence OPEN =
      new Replacement.Fence() {
        @Override
        public void check() {}

        @Override
        public boolean hasFailed() {
          return false;
        }
      };

  @TempDir private Path folder;
  private DiskStore disk;
  private OutputReader reader;

  @BeforeEach
  void leaveAResult() throws IOException {
    disk = DiskStore.confinedTo(folder);
    reader = new OutputReader(disk, Batches.PARALLEL, Duration.ZERO);
    replace("first", /* toTheEnd= */ true);
  }

  @Test
  void aCommitThatHasBegunIsRefusedOnEveryWayIn() throws IOException {
    replace("second", /* toTheEnd= */ false);

    for (ThrowingCallable read :
        List.<ThrowingCallable>of(
            () -> reader.find(OUT.child("a"), none -> false),
            () -> reader.marker(OUT),
            () -> reader.readWhole(OUT.child("a/part"), () -> "read"))) {
      assertThatThrownBy(read).hasMessageContaining("is being replaced by the job default/second");
    }
  }

  @Test
  void twoPathsCannotLeadToTwoResults() throws IOException {
    assertThat(reader.find(OUT.child("a"), none -> false)).hasSize(1);
    replace("second", /* toTheEnd= */ true);

    assertThatThrownBy(() -> reader.find(OUT.child("b"), none -> false))
        .hasMessageContaining("was replaced while it was being read");
    assertThatThrownBy(() -> reader.readWhole(OUT.child("b/part"), () -> "read"))
        .hasMessageContaining("was replaced while it was being read");
  }

  @Test
  void aCommitDuringAReadIsNoticed() {
    assertThatThrownBy(
            () -> reader.readWhole(OUT.child("a"), () -> replace("second", /* toTheEnd= */ true)))
        .hasMessageContaining("was replaced while it was being read");
  }

  @Test
  void aMarkersFilesAreNotThoseOfALaterResultWithTheSameSizes() throws IOException {
    SuccessMarker first = reader.marker(OUT).orElseThrow();
    replace("later", /* toTheEnd= */ true);

    assertThatThrownBy(() -> reader.filesOf(OUT, first, first.files()))
        .hasMessageContaining("was replaced while it was being read");
  }

  /** Claims the folder for two files that hold the job's name, and perhaps publishes them. */
  private OutputFolder replace(String job, boolean toTheEnd) throws IOException {
    OutputFolder output = new OutputFolder(disk, OUT, new JobId("default", job, "uid-" + job));
    List<FinishedUpload> files = new ArrayList<>();
    for (String name : List.of("a/part", "b/part")) {
      try (UploadStream stream = disk.write(output.begin(name))) {
        stream.write(job.getBytes(UTF_8));
        files.add(stream.finish());
      }
    }
    Replacement replacement = new Replacement(output, Replacement.writerOf(output));
    List<StoredFile> old = replacement.claim(files);
    if (toTheEnd) {
      replacement.publish(old, files, Map.of(), OPEN);
      output.release();
    }
    return output;
  }
}
