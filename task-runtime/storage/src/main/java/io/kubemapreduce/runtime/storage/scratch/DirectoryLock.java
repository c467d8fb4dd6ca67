package io.kubemapreduce.runtime.storage.scratch;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Marks a directory as in use. The kernel drops the lock however its process ends, so a later one
 * can tell what has been left behind from what is still wanted.
 */
public final class DirectoryLock implements Closeable {
  /** No other program's, since a directory that has it may be deleted. */
  private static final String FILE_NAME = ".kmr-in-use";

  /** Closing any channel to a file drops the process's lock on it, so these are never opened. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  /** Locks a directory that no other process knows yet. */
  public DirectoryLock(Path directory) throws IOException {
    file = directory.toRealPath().resolve(FILE_NAME);
    Path unlocked = Files.createTempFile(directory, FILE_NAME, "");
    channel = FileChannel.open(unlocked, StandardOpenOption.WRITE);
    HELD.add(file);
    try {
      channel.lock();
      Files.move(unlocked, file);
    } catch (IOException noLocksHere) {
      // With no lock file, the directory is never taken for abandoned.
    }
  }

  /** Whether a directory was locked, and is no longer. */
  public static boolean isAbandoned(Path directory) {
    try {
      Path file = directory.toRealPath().resolve(FILE_NAME);
      if (HELD.contains(file) || !Files.isRegularFile(file)) {
        return false;
      }
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
        return channel.tryLock() != null;
      }
    } catch (IOException | OverlappingFileLockException notOursToJudge) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
    HELD.remove(file);
  }
}
