package io.kubemapreduce.runtime.engine.program.directory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.io.ByteStreams;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * Makes a new directory from entries that cannot be trusted. A link may lead anywhere, but none is
 * ever followed: each entry is created anew, in a folder that this writer has itself created.
 */
final class DirectoryWriter {
  private static final int PERMISSIONS = 0777;
  private static final int OWNER_READS = 0400;
  private static final int OWNER_DOES_ALL = 0700;

  private final Path top;
  private final DirectoryLimits limits;
  private final Set<Path> folders = new HashSet<>();

  DirectoryWriter(Path top, DirectoryLimits limits) throws IOException {
    this.top = top;
    this.limits = limits;
    folders.add(Files.createDirectory(top));
  }

  /** Opens the content only of a file. Threads may add entries of different names at once. */
  void add(Entry entry, Operation<InputStream> content) throws IOException {
    try {
      Path path = pathOf(entry.name(), entry.name());
      switch (entry.kind()) {
        case DIRECTORY -> setMode(folder(path, entry), entry.mode() | OWNER_DOES_ALL);
        case FILE -> {
          makeRoom(path, entry, entry.size());
          write(path, entry, entry.size(), content);
        }
        case SYMBOLIC_LINK -> {
          if (entry.target().isEmpty()
              || entry.target().getBytes(UTF_8).length > DirectoryLimits.MAX_PATH_BYTES) {
            throw limits.refusal(entry.name(), "a link whose target is empty or too long");
          }
          makeRoom(path, entry, 0);
          Files.createSymbolicLink(path, Path.of(entry.target()));
        }
        case HARD_LINK -> {
          Path first = pathOf(entry.target(), entry.name());
          if (!folders.contains(first.getParent()) || !Files.isRegularFile(first, NOFOLLOW_LINKS)) {
            throw limits.refusal(entry.name(), "a hard link to no earlier file");
          }
          // Tar makes a file that it is given twice a link to itself.
          if (first.equals(path)) {
            limits.add(entry.name(), 0);
          } else {
            long size = Files.size(first);
            makeRoom(path, entry, size);
            write(path, entry, size, () -> Files.newInputStream(first));
          }
        }
        case SPECIAL -> throw limits.refusal(entry.name(), "which is no file, folder or link");
      }
    } catch (InvalidPathException e) {
      throw limits.refusal(entry.name(), "which cannot be written here: " + e.getReason());
    }
  }

  private Path pathOf(String name, String entryName) {
    if (name.startsWith("/") || Splitter.on('/').splitToStream(name).anyMatch(".."::equals)) {
      throw limits.refusal(entryName, "which leads out of it");
    }
    return top.resolve(Path.of(name).normalize());
  }

  /** As with tar, a later entry replaces an earlier one. */
  private synchronized void makeRoom(Path path, Entry entry, long bytes) throws IOException {
    limits.add(entry.name(), bytes);
    if (!path.equals(top)) {
      createFolders(requireNonNull(path.getParent()), entry);
    }
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      throw limits.refusal(entry.name(), "which is both a folder and something else");
    }
    Files.deleteIfExists(path);
  }

  private synchronized Path folder(Path path, Entry entry) throws IOException {
    limits.add(entry.name(), 0);
    if (!folders.contains(path)) {
      createFolders(requireNonNull(path.getParent()), entry);
      createFolder(path, entry);
    }
    return path;
  }

  /** Creates those that have had no entry of their own. */
  private void createFolders(Path path, Entry entry) throws IOException {
    if (!folders.contains(path)) {
      createFolders(requireNonNull(path.getParent()), entry);
      limits.add("", 0);
      createFolder(path, entry);
    }
  }

  private void createFolder(Path path, Entry entry) throws IOException {
    try {
      folders.add(Files.createDirectory(path));
    } catch (FileAlreadyExistsException e) {
      throw limits.refusal(entry.name(), "but " + top.relativize(path) + " is a link or a file");
    }
  }

  private void write(Path path, Entry entry, long size, Operation<InputStream> content)
      throws IOException {
    try (InputStream in = content.run()) {
      if (Files.copy(ByteStreams.limit(in, size), path) < size || in.read() >= 0) {
        throw limits.refusal(entry.name(), "which does not have its stated size of " + size);
      }
    }
    setMode(path, entry.mode() | OWNER_READS);
    Files.setLastModifiedTime(path, entry.modified());
  }

  private static void setMode(Path path, int mode) throws IOException {
    Files.setAttribute(path, "unix:mode", mode & PERMISSIONS);
  }
}
