package io.kubemapreduce.runtime.task;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** A directory of temporary files, deleted when closed. */
public final class Scratch implements Closeable {
  private final Path directory;
  private final AtomicInteger files = new AtomicInteger();

  /** Makes a new directory inside another, readable by this user alone. */
  public Scratch(Path parent, String name) throws IOException {
    directory = Files.createTempDirectory(parent, name + "-");
  }

  public Path directory() {
    return directory;
  }

  /** Returns a path that nothing has used. */
  public Path newPath(String purpose) {
    return directory.resolve(purpose + "-" + files.incrementAndGet());
  }

  @Override
  public void close() throws IOException {
    deleteTree(directory);
  }

  /** Deletes a directory, if it exists, with all that it holds. Follows no symbolic link. */
  public static void deleteTree(Path directory) throws IOException {
    if (Files.exists(directory)) {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** Deletes a directory, unless it holds something. */
  public static void deleteIfEmpty(Path directory) throws IOException {
    try {
      if (Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
        Files.deleteIfExists(directory);
      }
    } catch (DirectoryNotEmptyException stillUsed) {
      // That is the usual case.
    }
  }
}
