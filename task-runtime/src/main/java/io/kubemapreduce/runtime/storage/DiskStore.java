package io.kubemapreduce.runtime.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import io.kubemapreduce.runtime.task.FatalException;
import io.kubemapreduce.runtime.task.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Files on this machine. An upload is a hidden file that is moved into place. */
public final class DiskStore implements Store {
  private final Path top;
  private final boolean confined;

  /** Opens the whole disk. */
  DiskStore() {
    this(Path.of("/"), false);
  }

  private DiskStore(Path top, boolean confined) {
    this.top = top;
    this.confined = confined;
  }

  /** Opens one directory, which neither {@code ..} nor a symbolic link can leave. */
  public static DiskStore confinedTo(Path directory) throws IOException {
    return new DiskStore(directory.toRealPath(), true);
  }

  @Override
  public Optional<StoredFile> stat(Location file) throws IOException {
    Path path = pathOf(file);
    return Files.exists(path) && !Files.isDirectory(path)
        ? Optional.of(describe(file))
        : Optional.empty();
  }

  @Override
  public Listing children(Location folder, String nameStart, Predicate<String> names)
      throws IOException {
    Listing listing = new Listing(new ArrayList<>(), new ArrayList<>());
    for (String name : namesIn(folder)) {
      if (name.startsWith(nameStart) && names.test(name)) {
        Location child = folder.child(name);
        if (Files.isDirectory(pathOf(child))) {
          listing.folders().add(child);
        } else {
          listing.files().add(describe(child));
        }
      }
    }
    return listing;
  }

  @Override
  public Optional<String> anyChild(Location folder, Predicate<String> names) throws IOException {
    return namesIn(folder).stream().filter(names).findFirst();
  }

  @Override
  public void walk(Location folder, Predicate<String> names, Consumer<StoredFile> visitor)
      throws IOException {
    Listing listing = children(folder, "", names);
    listing.files().forEach(visitor);
    for (Location inner : listing.folders()) {
      walk(inner, names, visitor);
    }
  }

  @Override
  public InputStream read(StoredFile file, long start, long end) throws IOException {
    Path path = pathOf(file.location());
    if (!Files.isRegularFile(path)) {
      throw file.changed();
    }
    FileChannel channel = FileChannel.open(path);
    try {
      if (!FileVersion.isSameOrGrown(file, path, channel)) {
        throw file.changed();
      }
      return ByteStreams.limit(Channels.newInputStream(channel.position(start)), end - start);
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  @Override
  public Optional<byte[]> get(Location file) throws IOException {
    Path path = pathOf(file);
    return Files.isRegularFile(path) ? Optional.of(Files.readAllBytes(path)) : Optional.empty();
  }

  @Override
  public boolean create(Location file, byte[] content) throws IOException {
    Path path = withParents(file);
    Path partial = path.resolveSibling(".partial-" + UUID.randomUUID());
    try {
      // A link appears whole, and only if the name is free. A move promises just one of the two.

      Files.createLink(path, Files.write(partial, content));
      return true;
    } catch (FileAlreadyExistsException e) {
      return Arrays.equals(Files.readAllBytes(path), content);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  @Override
  public void delete(Location file) throws IOException {
    Path real = pathOf(file);
    // A link is itself deleted, and not what it leads to.
    Files.deleteIfExists(confined ? pathOf(file.child("..")).resolve(file.name()) : real);
  }

  @Override
  public Upload begin(Location target, Location workFolder) throws IOException {
    Path hidden = Files.createFile(withParents(workFolder.child("upload-" + UUID.randomUUID())));
    return new Upload(target, hidden.toString());
  }

  @Override
  public UploadStream write(Upload upload, Scratch scratch) throws IOException {
    return write(upload);
  }

  /** Writes an upload, for which a disk needs no scratch space. */
  public UploadStream write(Upload upload) throws IOException {
    Path hidden = Path.of(upload.id());
    OutputStream out = Files.newOutputStream(hidden, StandardOpenOption.WRITE);
    return new UploadStream() {
      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        out.write(bytes, start, length);
      }

      @Override
      public FinishedUpload finish() throws IOException {
        out.close();
        return new FinishedUpload(upload, Files.size(hidden), List.of());
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }

  @Override
  public void complete(FinishedUpload finished) throws IOException {
    Path hidden = Path.of(finished.upload().id());
    Path target = withParents(finished.upload().target());
    // Only the hidden file exists before the move, and only the target after it.
    if (Files.exists(hidden) == Files.exists(target)) {
      throw new FatalException(
          "Something else aborted the upload of " + target + ", or wrote a file there.");
    }
    if (Files.exists(hidden)) {
      Files.move(hidden, target);
    }
  }

  @Override
  public void abort(Upload upload) throws IOException {
    Files.deleteIfExists(Path.of(upload.id()));
  }

  private List<String> namesIn(Location folder) throws IOException {
    Path path = pathOf(folder);
    if (!Files.isDirectory(path)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(path)) {
      return children.map(child -> child.getFileName().toString()).sorted().toList();
    }
  }

  private StoredFile describe(Location file) throws IOException {
    Path path = pathOf(file);
    if (!Files.isRegularFile(path)) {
      throw new FatalException(file + " is a broken link, a pipe or a device, not a file.");
    }
    if (!Files.isReadable(path)) {
      throw new FatalException(file + " cannot be read: permission denied.");
    }
    return FileVersion.describe(file, path);
  }

  private Path withParents(Location file) throws IOException {
    Path path = pathOf(file);
    Path parent = requireNonNull(path.getParent());
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    return path;
  }

  private Path pathOf(Location location) throws IOException {
    Path path = top.resolve(location.key()).normalize();
    if (!confined) {
      return path;
    }
    // A file that is yet to be written may lie behind a link too.
    Path existing = path;
    while (!Files.exists(existing)) {
      existing = requireNonNull(existing.getParent());
    }
    Path real = existing.toRealPath().resolve(existing.relativize(path));
    if (!path.startsWith(top) || !real.startsWith(top)) {
      throw new FatalException(location + " leads out of its dataset.");
    }
    return real;
  }
}
