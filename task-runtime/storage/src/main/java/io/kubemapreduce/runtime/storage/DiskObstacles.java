package io.kubemapreduce.runtime.storage;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds what would stop a commit on a disk when it has already deleted a part of the old result.
 *
 * @param old the relative paths of that result's files
 */
record DiskObstacles(Path top, Set<String> old) {
  /** Takes the relative paths of the new files, and returns a clause. */
  Optional<String> inTheWayOf(Collection<String> targets) throws IOException {
    Set<Path> folders = new TreeSet<>();
    for (String name : Iterables.concat(old, targets)) {
      for (Path folder = top.resolve(name).getParent();
          folder != null && folder.startsWith(top);
          folder = folder.getParent()) {
        folders.add(folder);
      }
    }
    for (Path folder : folders) {
      if (!folder.equals(top) && Files.isSymbolicLink(folder)) {
        return Optional.of(folder + " is a link");
      }
      if (Files.isDirectory(folder) && !Files.isWritable(folder)) {
        return Optional.of(folder + " cannot be written to");
      }
    }
    for (String name : targets) {
      Optional<Path> staying = stayingIn(top.resolve(name));
      if (staying.isPresent()) {
        return Optional.of("%s is in the way of the file %s".formatted(staying.get(), name));
      }
    }
    return Optional.empty();
  }

  /**
   * Returns something at or below a path that would outlast the old files. A folder goes with the
   * last that it holds.
   */
  private Optional<Path> stayingIn(Path path) throws IOException {
    List<Path> children =
        Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) ? MoreFiles.listFiles(path) : List.of();
    for (Path child : children) {
      Optional<Path> staying = stayingIn(child);
      if (staying.isPresent()) {
        return staying;
      }
    }
    return children.isEmpty()
            && Files.exists(path, LinkOption.NOFOLLOW_LINKS)
            && !old.contains(top.relativize(path).toString())
        ? Optional.of(path)
        : Optional.empty();
  }
}
