package io.kubemapreduce.runtime.storage;

import io.kubemapreduce.runtime.task.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A place for files. Every method may be repeated with the same result. An {@link IOException}
 * means that the store is unwell; a request that it will never grant throws {@link FatalException}.
 */
public interface Store {
  /** Returns the file at a location, if there is one and not a folder. */
  Optional<StoredFile> stat(Location file) throws IOException;

  /** Returns the files and folders in a folder whose names pass a test and start as given. */
  Listing children(Location folder, String nameStart, Predicate<String> names) throws IOException;

  /** Returns the name of anything in a folder that passes a test, without listing it all. */
  Optional<String> anyChild(Location folder, Predicate<String> names) throws IOException;

  /** Visits the files at any depth below a folder, where each name on the way passes a test. */
  void walk(Location folder, Predicate<String> names, Consumer<StoredFile> visitor)
      throws IOException;

  /** Reads from {@code start} up to {@code end}, if the file is still the one that was listed. */
  InputStream read(StoredFile file, long start, long end) throws IOException;

  /** Reads a small file whole. */
  Optional<byte[]> get(Location file) throws IOException;

  /** Writes a small file unless one is there. Returns whether the file now has this content. */
  boolean create(Location file, byte[] content) throws IOException;

  void delete(Location file) throws IOException;

  /** Begins an upload. A store that keeps it in a file puts that in {@code workFolder}. */
  Upload begin(Location target, Location workFolder) throws IOException;

  UploadStream write(Upload upload, Scratch scratch) throws IOException;

  /** Makes an upload appear, whole and at once. It never replaces a file. */
  void complete(FinishedUpload finished) throws IOException;

  void abort(Upload upload) throws IOException;
}
