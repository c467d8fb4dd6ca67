package io.kubemapreduce.runtime.runner.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;

/** What may befall files between two runs. */
final class Damage {
  private Damage() {}

  static void truncate(Path file, int bytes) throws IOException {
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), bytes));
  }

  static void flip(Path file, int position) throws IOException {
    byte[] content = Files.readAllBytes(file);
    content[position] ^= 1;
    Files.write(file, content);
  }

  /** Flips a bit, and leaves the file its inode, its size and its modification time. */
  static void flipUnseen(Path file, int position) throws IOException {
    FileTime modified = Files.getLastModifiedTime(file);
    flip(file, position);
    Files.setLastModifiedTime(file, modified);
  }

  static void swap(Path one, Path other) throws IOException {
    if (!one.equals(other)) {
      Path aside = Files.move(one, one.resolveSibling(".aside"));
      Files.move(other, one);
      Files.move(aside, other);
    }
  }
}
