package io.kubemapreduce.runtime.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.coordinator.simulation.MemoryStore;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.storage.FileFinder;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What Amazon's S3 allows, and MinIO and disks do not. */
class ObjectNamesTest {
  @Test
  void anObjectDoesNotHideTheFolderOfItsName() throws IOException {
    MemoryStore store = new MemoryStore();
    store.files.put("in", new byte[0]);
    store.files.put("in/a", new byte[1]);

    assertThat(FileFinder.find(store, Location.parse("s3://bucket/in")))
        .extracting(file -> file.location().key())
        .containsExactly("in", "in/a");
  }
}
