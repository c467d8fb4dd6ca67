package io.kubemapreduce.runtime.storage.scratch;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A directory of temporary files, deleted when closed. */
public final class Scratch implements Closeable {
  private static final String SHARED_NAME = "kmr";

  private final Path directory;
  private final AtomicInteger files = new AtomicInteger();
  private @Nullable DirectoryLock lock;

  /** Makes a new directory inside another, readable by this user alone. */
  public Scratch(Path parent, String name) throws IOException {
    directory = Files.createTempDirectory(parent, name + "-");
  }

  /** Makes one where it would outlast a killed process, and deletes those that have done so. */
  public static Scratch inShared(Path temporaryDirectory) throws IOException {
    Scratch scratch = new Scratch(temporaryDirectory, SHARED_NAME);
    scratch.lock = new DirectoryLock(scratch.directory);
    try (DirectoryStream<Path> all =
        Files.newDirectoryStream(temporaryDirectory, SHARED_NAME + "-*")) {
      all.forEach(scratch::deleteIfAbandoned);
    } catch (AccessDeniedException notToBeListed) {
      // Then what is left there cannot be found.
    }
    return scratch;
  }

  public Path directory() {
    return directory;
  }

  /** Returns a path that nothing has used. */
  public Path newPath(String purpose) {
    return directory.resolve(purpose + "-" + files.incrementAndGet());
  }

  @Override
  public synchronized void close() throws IOException {
    deleteTree(directory);
    if (lock != null) {
      lock.close();
    }
  }

  /** Deletes a directory, if it exists, with all that it holds. Follows no symbolic link. */
  public static void deleteTree(Path directory) throws IOException {
    if (Files.exists(directory)) {
      try {
        MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
      } catch (FileSystemException e) {
        unlock(directory); // A job's script may have changed modes.
        MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
  }

  private static void unlock(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      for (Path child : MoreFiles.listFiles(path)) {
        unlock(child);
      }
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

  private void deleteIfAbandoned(Path other) {
    try {
      if (Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(other).equals(Files.getOwner(directory))
          && DirectoryLock.isAbandoned(other)) {
        deleteTree(other);
      }
    } catch (IOException leftForTheNextRun) {
      // Another run may be deleting it too.
    }
  }
}
