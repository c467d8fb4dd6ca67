package io.kubemapreduce.runtime.coordinator.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.kubemapreduce.runtime.model.concurrent.Batches;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.storage.CommitConflictException;
import io.kubemapreduce.runtime.storage.Listing;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A bucket with create-only puts and multipart uploads. A completed upload's content is its id. */
public class MemoryStore implements Store {
  /** One thread at a time may use this store. */
  public static final Batches IN_TURN =
      new Batches() {
        @Override
        public <T> void forEach(List<T> items, Threads.Action<T> request) throws IOException {
          for (T item : items) {
            request.apply(item);
          }
        }
      };

  public final SortedMap<String, byte[]> files = new TreeMap<>();
  public final Set<Upload> uploads = new LinkedHashSet<>();

  /** Is told of each file as it appears. */
  public BiConsumer<Location, byte[]> watcher = (file, content) -> {};

  Consumer<Location> deletionWatcher = file -> {};
  private int begun;

  @Override
  public Optional<StoredFile> stat(Location file) {
    return get(file)
        .map(
            content ->
                new StoredFile(
                    file, content.length, Hashing.murmur3_128().hashBytes(content).toString()));
  }

  @Override
  public Listing children(Location folder, String nameStart, Predicate<String> names) {
    Map<Boolean, List<Location>> byKind =
        namesIn(folder)
            .filter(name -> name.startsWith(nameStart) && names.test(name))
            .map(folder::child)
            .collect(Collectors.partitioningBy(child -> files.containsKey(child.key())));
    return new Listing(
        byKind.get(true).stream().map(file -> stat(file).orElseThrow()).toList(),
        byKind.get(false));
  }

  @Override
  public Optional<String> anyChild(Location folder, Predicate<String> names) {
    return namesIn(folder).filter(names).findFirst();
  }

  @Override
  public Optional<byte[]> get(Location file) {
    return Optional.ofNullable(files.get(file.key()));
  }

  @Override
  public boolean create(Location file, byte[] content) {
    byte[] present = files.putIfAbsent(file.key(), content);
    if (present == null) {
      watcher.accept(file, content);
    }
    return present == null || Arrays.equals(present, content);
  }

  @Override
  public void delete(Location file) {
    if (files.remove(file.key()) != null) {
      deletionWatcher.accept(file);
    }
  }

  @Override
  public void deleteIfUnchanged(StoredFile file) {
    if (stat(file.location()).filter(file::isSameAs).isPresent()) {
      delete(file.location());
    }
  }

  @Override
  public Upload begin(Location target, Location workFolder) {
    Upload upload = new Upload(target, "upload-" + begun++);
    uploads.add(upload);
    return upload;
  }

  @Override
  public void complete(FinishedUpload finished) {
    Upload upload = finished.upload();
    byte[] content = upload.id().getBytes(UTF_8);
    boolean isThere =
        uploads.remove(upload)
            ? create(upload.target(), content)
            : Arrays.equals(files.get(upload.target().key()), content);
    if (!isThere) {
      throw new CommitConflictException(
          "Something else aborted the upload of " + upload.target() + ", or wrote a file there.");
    }
  }

  @Override
  public void replace(FinishedUpload finished) {
    if (isPending(finished.upload())) {
      files.remove(finished.upload().target().key());
    }
    complete(finished);
  }

  @Override
  public boolean isPending(Upload upload) {
    return uploads.contains(upload);
  }

  @Override
  public boolean isInPlace(FinishedUpload finished) {
    Upload upload = finished.upload();
    return Arrays.equals(files.get(upload.target().key()), upload.id().getBytes(UTF_8));
  }

  @Override
  public void withdraw(FinishedUpload finished) {
    if (isInPlace(finished)) {
      delete(finished.upload().target());
    }
  }

  @Override
  public void abort(Upload upload) {
    uploads.remove(upload);
  }

  @Override
  public void walk(
      Location folder,
      Predicate<String> names,
      Consumer<StoredFile> visitor,
      Consumer<Location> skipped) {
    namesIn(folder).filter(names.negate()).map(folder::child).forEach(skipped);
    Listing listing = children(folder, "", names);
    listing.files().forEach(visitor);
    listing.folders().forEach(inner -> walk(inner, names, visitor, skipped));
  }

  @Override
  public InputStream read(StoredFile file, long start, long end) {
    throw new UnsupportedOperationException("the model has no input files");
  }

  @Override
  public UploadStream write(Upload upload, Scratch scratch) {
    throw new UnsupportedOperationException("the model's uploads have no bytes");
  }

  /** Returns the paths from a folder to the files at any depth below it. */
  Set<String> namesBelow(Location folder) {
    return files.keySet().stream()
        .filter(key -> key.startsWith(folder.prefix()))
        .map(key -> key.substring(folder.prefix().length()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private Stream<String> namesIn(Location folder) {
    return files.keySet().stream()
        .filter(key -> key.startsWith(folder.prefix()))
        .map(key -> key.substring(folder.prefix().length()).split("/", 2)[0])
        .distinct();
  }
}
