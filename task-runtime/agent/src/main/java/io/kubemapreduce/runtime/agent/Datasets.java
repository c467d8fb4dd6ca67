package io.kubemapreduce.runtime.agent;

import io.kubemapreduce.crds.installation.Installation;
import io.kubemapreduce.runtime.model.file.Dataset;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.storage.DiskStore;
import io.kubemapreduce.runtime.transport.HttpFailure;
import java.io.IOException;
import java.nio.file.Path;

/** A node's datasets, and who may use them. */
public record Datasets(Installation installation, Path directory) {
  DiskStore open(String namespace, Location path) throws IOException {
    return DiskStore.confinedTo(directory.resolve(find(namespace, path).name()));
  }

  DiskStore openToWrite(String namespace, Location path) throws IOException {
    if (!isWritable(namespace, path)) {
      throw new HttpFailure(
          HttpFailure.FORBIDDEN, "the dataset " + path.root() + " is not writable");
    }
    return open(namespace, path);
  }

  boolean isWritable(String namespace, Location path) throws HttpFailure {
    return find(namespace, path).writable();
  }

  private Dataset find(String namespace, Location path) throws HttpFailure {
    return installation.datasetsOpenTo(namespace).stream()
        .filter(open -> open.name().equals(path.root()))
        .findFirst()
        .orElseThrow(
            () ->
                new HttpFailure(
                    HttpFailure.FORBIDDEN,
                    "no dataset " + path.root() + " is open to " + namespace));
  }
}
