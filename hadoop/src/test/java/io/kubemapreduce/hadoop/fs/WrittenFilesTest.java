package io.kubemapreduce.hadoop.fs;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.storage.DiskStore;
import io.kubemapreduce.runtime.storage.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WrittenFilesTest {
  @Test
  void aSideFileThatChangesShowsAndStagingDoesNot(@TempDir Path root) throws IOException {
    Store store = DiskStore.confinedTo(root);
    Files.writeString(root.resolve("centres"), "1");
    Files.writeString(Files.createDirectory(root.resolve("_staging")).resolve("job.xml"), "x");
    WrittenFiles.add(Location.parse("/centres"), store);
    WrittenFiles.add(Location.parse("/_staging/job.xml"), store);
    Map<String, String> before = WrittenFiles.versions();

    Files.writeString(root.resolve("centres"), "22");

    assertThat(before).containsOnlyKeys("/centres");
    assertThat(WrittenFiles.versions()).containsOnlyKeys("/centres").isNotEqualTo(before);
  }
}
