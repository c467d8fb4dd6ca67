package io.kubemapreduce.runtime.engine.program;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.program.directory.PrivateCopy;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A private copy of {@code spec.files}, a directory for temporary files, and one for the output.
 *
 * <p>Links to one shared copy would not do, since no permission keeps root from writing through
 * them. A new copy for each task would be slow. So tasks use a copy in turn, and in between, all
 * that one has added or changed is undone.
 */
public final class Workspace implements Closeable {
  private final Path root;
  private final Path directory;
  private final Path temporary;
  private final Path output;
  private final Consumer<Workspace> pool;

  /** Steps have files of their own, and a result has another original in each round. */
  private final Map<String, Copy> copies = new HashMap<>();

  private record Copy(Path original, PrivateCopy state) {}

  Workspace(Path root, Consumer<Workspace> pool) {
    this.root = root;
    this.pool = pool;
    directory = root.resolve("files");
    temporary = root.resolve("tmp");
    output = root.resolve("out");
  }

  /** Returns the directory that holds the files. */
  public Path directory() {
    return directory;
  }

  public Path temporary() {
    return temporary;
  }

  /** Returns the directory for a script's own files of the output. */
  public Path output() {
    return output;
  }

  @Override
  public void close() throws IOException {
    deleteAdditions();
    pool.accept(this);
  }

  void restore(Map<String, Path> originals, Counters counters) throws IOException {
    copies
        .entrySet()
        .removeIf(copy -> !copy.getValue().original().equals(originals.get(copy.getKey())));
    deleteAdditions(); // A process that was being killed may have got one more write in.
    for (Map.Entry<String, Path> file : originals.entrySet()) {
      Path original = file.getValue();
      Copy copy = copies.get(file.getKey());
      if (copy == null) {
        copy = new Copy(original, new PrivateCopy(original));
        copies.put(file.getKey(), copy);
      }
      copy.state().restore(original, directory.resolve(file.getKey()), counters);
    }
  }

  private void deleteAdditions() throws IOException {
    PrivateCopy.keepOnly(
        root, name -> List.of(directory, temporary, output).contains(root.resolve(name)));
    PrivateCopy.keepOnly(directory, name -> copies.containsKey(name.toString()));
    PrivateCopy.keepOnly(temporary, name -> false);
    PrivateCopy.keepOnly(output, name -> false);
  }
}
