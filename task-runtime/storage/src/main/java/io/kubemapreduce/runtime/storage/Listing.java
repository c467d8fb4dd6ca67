package io.kubemapreduce.runtime.storage;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import java.util.List;

/** What a folder holds directly. */
public record Listing(List<StoredFile> files, List<Location> folders) {
  public boolean isEmpty() {
    return files.isEmpty() && folders.isEmpty();
  }
}
