package io.kubemapreduce.runtime.storage.scratch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchTest {
  @Test
  void onlyWhatARunHasLetGoOfIsCleared(@TempDir Path shared) throws IOException {
    Files.createFile(Files.createDirectory(shared.resolve("kmr-notes")).resolve("lock"));
    new DirectoryLock(Files.createDirectory(shared.resolve("kmr-1"))).close();

    Scratch.inShared(shared).close();

    assertThat(shared.toFile().list()).containsExactly("kmr-notes");
  }
}
