package io.kubemapreduce.runtime.engine.program.directory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a file, a link or a directory that a task may change. Changes show in metadata, as they
 * do to Git, so undoing them takes one system call for each entry that has none.
 */
public final class PrivateCopy {
  private static final Set<PosixFilePermission> MODE = PosixFilePermissions.fromString("rwxr-xr-x");
  private static final long COPY_STEP_BYTES = 16 << 20;

  /** Of a directory, by name. */
  private final @Nullable Map<Path, PrivateCopy> children;

  /** Whether it has the original's mode and time. A file that is not in a directory has neither. */
  private final boolean isExact;

  private @Nullable Stamp stamp;

  private record Stamp(long inode, int mode, long size, long modifiedNanos, long changedNanos) {
    static @Nullable Stamp of(Path path) throws IOException {
      try {
        Map<String, Object> found =
            Files.readAttributes(path, "unix:ino,mode,size,lastModifiedTime,ctime", NOFOLLOW_LINKS);
        return new Stamp(
            (long) requireNonNull(found.get("ino")),
            (int) requireNonNull(found.get("mode")),
            (long) requireNonNull(found.get("size")),
            ((FileTime) requireNonNull(found.get("lastModifiedTime"))).to(TimeUnit.NANOSECONDS),
            ((FileTime) requireNonNull(found.get("ctime"))).to(TimeUnit.NANOSECONDS));
      } catch (NoSuchFileException e) {
        return null;
      }
    }
  }

  /** Looks at an original that never changes. Only {@link #restore} copies it. */
  public PrivateCopy(Path original) throws IOException {
    this(original, Files.isDirectory(original, NOFOLLOW_LINKS));
  }

  private PrivateCopy(Path original, boolean isExact) throws IOException {
    this.isExact = isExact;
    children = Files.isDirectory(original, NOFOLLOW_LINKS) ? new HashMap<>() : null;
    if (children != null) {
      for (Path child : MoreFiles.listFiles(original)) {
        children.put(child.getFileName(), new PrivateCopy(child, true));
      }
    }
  }

  /** Makes the copy equal to the original, and returns whether it was not. */
  public boolean restore(Path original, Path copy, Counters counters) throws IOException {
    boolean isChanged = stamp == null || !stamp.equals(Stamp.of(copy));
    if (children != null) {
      if (isChanged) {
        keepOnly(copy, children::containsKey);
      }
      for (Map.Entry<Path, PrivateCopy> child : children.entrySet()) {
        Path name = child.getKey();
        isChanged |= child.getValue().restore(original.resolve(name), copy.resolve(name), counters);
      }
    } else if (isChanged) {
      delete(copy);
      copy(original, copy, counters);
    }
    if (isChanged) {
      seal(original, copy);
      counters.noteProgress();
    }
    return isChanged;
  }

  /** Makes a path a directory, whatever it was, that holds only what has certain names. */
  public static void keepOnly(Path directory, Predicate<Path> names) throws IOException {
    if (!Files.isDirectory(directory, NOFOLLOW_LINKS)) {
      Files.deleteIfExists(directory);
      Files.createDirectory(directory);
    }
    Files.setPosixFilePermissions(directory, MODE);
    for (Path child : MoreFiles.listFiles(directory)) {
      if (!names.test(child.getFileName())) {
        delete(child);
      }
    }
  }

  private static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      keepOnly(path, name -> false);
    }
    Files.deleteIfExists(path);
  }

  private void seal(Path original, Path copy) throws IOException {
    PosixFileAttributes wanted =
        Files.readAttributes(original, PosixFileAttributes.class, NOFOLLOW_LINKS);
    if (!wanted.isSymbolicLink()) {
      Files.setPosixFilePermissions(copy, isExact ? wanted.permissions() : MODE);
      Files.setLastModifiedTime(
          copy, isExact && children == null ? wanted.lastModifiedTime() : Entry.DEFAULT_TIME);
    }
    stamp = Stamp.of(copy);
  }

  private static void copy(Path original, Path copy, Counters counters) throws IOException {
    if (Files.isSymbolicLink(original)) {
      Files.createSymbolicLink(copy, Files.readSymbolicLink(original));
      return;
    }
    try (FileChannel from = FileChannel.open(original);
        FileChannel to = FileChannel.open(copy, CREATE_NEW, WRITE)) {
      while (from.transferTo(to.position(), COPY_STEP_BYTES, to) > 0) {
        counters.noteProgress();
      }
    }
  }
}
