package io.kubemapreduce.runtime.engine.program.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.kubemapreduce.runtime.model.concurrent.Batches;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The objects below a prefix in S3, as they were when listed. Of hidden names, only {@code _kmr} is
 * left out.
 */
public final class StoredDirectory {
  private final Store store;
  private final Location top;
  private final List<StoredFile> objects = new ArrayList<>();

  /** Lists a prefix, or throws {@link FatalException} if it holds too much. */
  public StoredDirectory(Store store, Location top) throws IOException {
    this.store = store;
    this.top = top;
    DirectoryLimits limits = DirectoryLimits.ofDirectory(top);
    store.walk(
        top,
        name -> !name.equals(OutputFolder.PRIVATE_FOLDER),
        object -> {
          limits.add(nameOf(object), object.size());
          objects.add(object);
        });
    objects.sort(Comparator.comparing(this::nameOf));
  }

  public boolean exists() {
    return !objects.isEmpty();
  }

  /** Returns a digest of its names and their ETags. */
  public String digest() {
    Hasher all = Hashing.murmur3_128().newHasher();
    objects.forEach(
        object -> all.putString(nameOf(object) + "\0" + object.version() + "\0", UTF_8));
    return all.hash().toString();
  }

  public void copyTo(Path target) throws IOException {
    DirectoryWriter writer = new DirectoryWriter(target, DirectoryLimits.ofDirectory(top));
    Batches.PARALLEL.forEach(
        objects,
        object ->
            writer.add(
                new Entry(
                    nameOf(object),
                    Entry.Kind.FILE,
                    Entry.DEFAULT_MODE,
                    Entry.DEFAULT_TIME,
                    object.size(),
                    ""),
                () -> store.read(object, 0, object.size())));
  }

  private String nameOf(StoredFile object) {
    return top.pathTo(object.location());
  }
}
