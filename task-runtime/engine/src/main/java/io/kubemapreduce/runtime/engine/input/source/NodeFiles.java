package io.kubemapreduce.runtime.engine.input.source;

import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** The nodes' datasets, as their agents serve them. */
public interface NodeFiles {
  /** Those of a local run, which has no nodes. */
  NodeFiles NONE =
      new NodeFiles() {
        @Override
        public List<StoredFile> find(String node, Location path) {
          throw onlyOnClusters(path);
        }

        @Override
        public InputStream read(String node, StoredFile file, long start, long end) {
          throw onlyOnClusters(file.location());
        }

        @Override
        public Distance distanceTo(String node) {
          return Distance.CROSS_ZONE;
        }
      };

  /** As {@link io.kubemapreduce.runtime.storage.FileFinder}, on one node. */
  List<StoredFile> find(String node, Location path) throws IOException;

  InputStream read(String node, StoredFile file, long start, long end) throws IOException;

  Distance distanceTo(String node) throws IOException;

  default Optional<NodeCaches> caches() {
    return Optional.empty();
  }

  private static FatalException onlyOnClusters(Location path) {
    return new FatalException(path + " is in a node dataset, which only a cluster has.");
  }
}
