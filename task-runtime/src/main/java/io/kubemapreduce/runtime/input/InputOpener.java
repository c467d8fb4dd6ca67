package io.kubemapreduce.runtime.input;

import io.kubemapreduce.runtime.storage.Location;
import io.kubemapreduce.runtime.storage.StoredFile;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.task.Counters;
import io.kubemapreduce.runtime.task.Distance;
import io.kubemapreduce.runtime.task.Tally;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens copies of input files for one attempt, and counts from how far their bytes came. */
public final class InputOpener {
  private final Stores stores;
  private final NodeFiles nodeFiles;
  private final Counters counters;
  private final Map<Tally, Long> bytesBySource = new EnumMap<>(Tally.class);

  public InputOpener(Stores stores, NodeFiles nodeFiles, Counters counters) {
    this.stores = stores;
    this.nodeFiles = nodeFiles;
    this.counters = counters;
  }

  /** Returns how far away most of the bytes were. S3 counts as farthest. */
  public Distance locality() {
    Tally main =
        bytesBySource.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse(Tally.INPUT_BYTES_CROSS_ZONE);
    return Arrays.stream(Distance.values())
        .filter(distance -> distance.inputBytes() == main)
        .findFirst()
        .orElse(Distance.CROSS_ZONE);
  }

  /** Streams a chunk. It may go on past the chunk, to the file's planned size. */
  InputStream open(Chunk chunk) throws IOException {
    List<Route> routes = new ArrayList<>();
    for (InputFile.Copy copy : chunk.file().copies()) {
      routes.add(new Route(chunk.file().as(copy), copy.node()));
    }
    routes.sort(Comparator.comparing(route -> route.source));
    routes.get(0).count(0);
    return new ChunkStream(chunk, routes);
  }

  /** One way to a file's bytes. */
  final class Route {
    private final StoredFile file;
    private final @Nullable String node;
    private final Tally source;

    private Route(StoredFile file, @Nullable String node) throws IOException {
      this.file = file;
      this.node = node;
      if (node != null) {
        source = nodeFiles.distanceTo(node).inputBytes();
      } else {
        source =
            file.location().scheme() == Location.Scheme.S3
                ? Tally.INPUT_BYTES_S3
                : Tally.INPUT_BYTES_NODE_LOCAL;
      }
    }

    InputStream read(long start, long end) throws IOException {
      return node != null
          ? nodeFiles.read(node, file, start, end)
          : stores.of(file.location()).read(file, start, end);
    }

    void count(long bytes) {
      bytesBySource.merge(source, bytes, Long::sum);
      counters.add(source, bytes);
      counters.add(Tally.BYTES_READ, bytes);
    }
  }
}
