package io.kubemapreduce.runtime.engine.program.directory;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.storage.DiskStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredDirectoryTest {
  @TempDir private Path directory;

  @Test
  void hiddenNamesAreCopiedAndPinned() throws Exception {
    Path inner = Files.createDirectories(directory.resolve("pkg/_inner"));
    Files.writeString(inner.resolve("__init__.py"), "code");
    Files.writeString(inner.resolve(".env"), "");
    StoredDirectory listed = list();

    listed.copyTo(directory.resolve("copy"));

    assertThat(directory.resolve("copy/_inner/__init__.py")).hasContent("code").isExecutable();
    assertThat(directory.resolve("copy/_inner/.env")).isEmptyFile();
    assertThat(list().digest()).isEqualTo(listed.digest());
    Files.writeString(inner.resolve(".env"), "changed");
    assertThat(list().digest()).isNotEqualTo(listed.digest());
  }

  private StoredDirectory list() throws IOException {
    return new StoredDirectory(DiskStore.confinedTo(directory), Location.parse("/pkg"));
  }
}
