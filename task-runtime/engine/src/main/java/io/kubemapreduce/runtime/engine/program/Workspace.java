package io.kubemapreduce.runtime.engine.program;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.MoreFiles;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A private copy of {@code spec.files}, and a directory for temporary files.
 *
 * <p>Links to one shared copy would not do, since no permission keeps root from writing through
 * them. A new copy for each task would be slow. So tasks use a copy in turn, and in between, all
 * that one has added or changed is undone. Changes show in a file's metadata, as they do to Git.
 */
public final class Workspace implements Closeable {
  private static final Set<PosixFilePermission> MODE = PosixFilePermissions.fromString("rwxr-xr-x");

  /** Long past, so that even a write within the clock tick of the copy changes it. */
  private static final FileTime MODIFIED = FileTime.from(Instant.parse("2000-01-01T00:00:00Z"));

  private static final long COPY_STEP_BYTES = 16 << 20;

  private final Path root;
  private final Path directory;
  private final Path temporary;
  private final Consumer<Workspace> pool;
  private final Map<Path, Map<String, Object>> metadataOfCopies = new HashMap<>();

  /** Steps have files of their own, and a result has another original in each round. */
  private final Map<Path, Path> originalOfCopies = new HashMap<>();

  Workspace(Path root, Consumer<Workspace> pool) {
    this.root = root;
    this.pool = pool;
    directory = root.resolve("files");
    temporary = root.resolve("tmp");
  }

  /** Returns the directory that holds the files. */
  public Path directory() {
    return directory;
  }

  public Path temporary() {
    return temporary;
  }

  @Override
  public void close() throws IOException {
    deleteChanges(root);
    pool.accept(this);
  }

  void restore(Map<String, Path> originals, Counters counters) throws IOException {
    deleteChanges(root); // A process that was being killed may have got one more write in.
    Files.createDirectories(directory);
    Files.createDirectories(temporary);
    for (Path copy : MoreFiles.listFiles(directory)) {
      if (!Objects.equals(
          originals.get(copy.getFileName().toString()), originalOfCopies.get(copy))) {
        Files.delete(copy);
      }
    }
    for (Map.Entry<String, Path> file : originals.entrySet()) {
      Path original = file.getValue();
      Path copy = directory.resolve(file.getKey());
      if (!Files.exists(copy)) {
        copy(original, copy, counters);
        originalOfCopies.put(copy, original);
        Files.setPosixFilePermissions(copy, MODE);
        Files.setLastModifiedTime(copy, MODIFIED);
        metadataOfCopies.put(copy, metadata(copy));
      }
    }
  }

  private void deleteChanges(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      Files.setPosixFilePermissions(path, MODE);
      for (Path child : MoreFiles.listFiles(path)) {
        deleteChanges(child);
      }
      if (!Set.of(root, directory, temporary).contains(path)) {
        Files.delete(path);
      }
    } else if (!isUnchangedCopy(path)) {
      Files.deleteIfExists(path);
    }
  }

  private boolean isUnchangedCopy(Path file) throws IOException {
    return metadataOfCopies.containsKey(file) && metadata(file).equals(metadataOfCopies.get(file));
  }

  private static Map<String, Object> metadata(Path file) throws IOException {
    return Files.readAttributes(file, "unix:ino,mode,size,lastModifiedTime,ctime", NOFOLLOW_LINKS);
  }

  private static void copy(Path original, Path copy, Counters counters) throws IOException {
    try (FileChannel from = FileChannel.open(original);
        FileChannel to = FileChannel.open(copy, CREATE_NEW, WRITE)) {
      while (from.transferTo(to.position(), COPY_STEP_BYTES, to) > 0) {
        counters.noteProgress();
      }
    }
  }
}
