package io.kubemapreduce.runtime.engine.program.directory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/**
 * A directory on this machine, as it was when listed. Links in it are not followed. It may hold the
 * job's own output, so {@code _kmr} is left out.
 */
public final class DiskDirectory {
  private static final int OWNER_RUNS = 0100;

  private final Path top;
  private final DirectoryLimits limits;
  private final List<Entry> entries = new ArrayList<>();

  /** Lists a directory, or throws {@link FatalException} if it cannot be a job's. */
  public DiskDirectory(Path top) throws IOException {
    this.top = top;
    limits = DirectoryLimits.ofDirectory(top);
    try {
      list(top);
    } catch (AccessDeniedException e) {
      throw unreadable(e);
    }
    entries.sort(Comparator.comparing(Entry::name));
  }

  /** Whether a path is the same when made from its text, as one that is not UTF-8 is not. */
  public static boolean isText(Path path) {
    try {
      return Path.of(path.toString()).equals(path);
    } catch (InvalidPathException e) {
      return false;
    }
  }

  public void copyTo(Path target) throws IOException {
    DirectoryWriter writer = new DirectoryWriter(target, DirectoryLimits.ofDirectory(top));
    for (Entry entry : entries) {
      writer.add(entry, () -> open(entry));
    }
  }

  /** Writes a tar archive that does not depend on owners, or on the order of a listing. */
  public void pack(OutputStream out) throws IOException {
    pack(out, true);
  }

  /** Writes the same archive with no file's time, so that only other content gives other bytes. */
  public void packWithoutTimes(OutputStream out) throws IOException {
    pack(out, false);
  }

  private void pack(OutputStream out, boolean keepsTimes) throws IOException {
    TarArchiveOutputStream tar = new TarArchiveOutputStream(out, UTF_8.name());
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
    for (Entry entry : entries) {
      TarArchiveEntry header = headerOf(entry);
      if (!keepsTimes) {
        header.setModTime(Entry.DEFAULT_TIME);
      }
      tar.putArchiveEntry(header);
      if (entry.kind() == Entry.Kind.FILE) {
        try (InputStream content = open(entry)) {
          content.transferTo(tar);
        }
      }
      tar.closeArchiveEntry();
    }
    tar.finish();
  }

  /** Returns a digest of its names, links and contents, and of which files may be run. */
  public String digest() throws IOException {
    Hasher all = Hashing.murmur3_128().newHasher();
    for (Entry entry : entries) {
      all.putString(entry.name() + "\0" + entry.kind() + entry.target() + "\0", UTF_8);
      if (entry.kind() == Entry.Kind.FILE) {
        all.putBoolean((entry.mode() & OWNER_RUNS) != 0);
        all.putBytes(
            MoreFiles.asByteSource(top.resolve(entry.name()))
                .hash(Hashing.murmur3_128())
                .asBytes());
      }
    }
    return all.hash().toString();
  }

  private void list(Path folder) throws IOException {
    boolean hasBytecode = Files.isDirectory(folder.resolve("__pycache__"));
    List<Path> folders = new ArrayList<>();
    try (DirectoryStream<Path> children =
        Files.newDirectoryStream(folder, child -> !child.endsWith(OutputFolder.PRIVATE_FOLDER))) {
      for (Path child : children) {
        // Python compiles a module anew, in every task, unless it has the time in its bytecode.
        Entry entry = describe(child, hasBytecode && child.toString().endsWith(".py"));
        limits.add(entry.name(), entry.size());
        entries.add(entry);
        if (entry.kind() == Entry.Kind.DIRECTORY) {
          folders.add(child);
        }
      }
    }
    for (Path inner : folders) {
      list(inner);
    }
  }

  private Entry describe(Path path, boolean keepsTime) throws IOException {
    String name = top.relativize(path).toString();
    if (!isText(path)) {
      throw limits.refusal(name, "whose name is not UTF-8");
    }
    BasicFileAttributes found =
        Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    if (found.isOther()) {
      throw limits.refusal(name, "which is no file, folder or link");
    }
    if (found.isSymbolicLink()) {
      String target = Files.readSymbolicLink(path).toString();
      return new Entry(name, Entry.Kind.SYMBOLIC_LINK, 0777, Entry.DEFAULT_TIME, 0, target);
    }
    return new Entry(
        name,
        found.isDirectory() ? Entry.Kind.DIRECTORY : Entry.Kind.FILE,
        (int) Files.getAttribute(path, "unix:mode") & 0777,
        keepsTime
            ? FileTime.from(found.lastModifiedTime().to(TimeUnit.SECONDS), TimeUnit.SECONDS)
            : Entry.DEFAULT_TIME,
        found.isDirectory() ? 0 : found.size(),
        "");
  }

  private InputStream open(Entry file) throws IOException {
    try {
      return Files.newInputStream(top.resolve(file.name()));
    } catch (AccessDeniedException e) {
      throw unreadable(e);
    }
  }

  private FatalException unreadable(AccessDeniedException e) {
    return limits.refusal("cannot be read: permission to " + e.getFile() + " is denied");
  }

  private static TarArchiveEntry headerOf(Entry entry) {
    TarArchiveEntry header =
        switch (entry.kind()) {
          case DIRECTORY -> new TarArchiveEntry(entry.name() + "/", TarConstants.LF_DIR);
          case SYMBOLIC_LINK -> new TarArchiveEntry(entry.name(), TarConstants.LF_SYMLINK);
          default -> new TarArchiveEntry(entry.name(), TarConstants.LF_NORMAL);
        };
    header.setMode(entry.mode());
    header.setModTime(entry.modified());
    header.setSize(entry.size());
    header.setLinkName(entry.target());
    return header;
  }
}
