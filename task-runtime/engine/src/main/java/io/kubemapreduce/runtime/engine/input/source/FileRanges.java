package io.kubemapreduce.runtime.engine.input.source;

import com.google.common.io.ByteStreams;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.ObjLongConsumer;

/** Exact ranges of one file, for a format that says where its parts are. */
public final class FileRanges {
  private final InputFile file;
  private final List<Route> routes;
  private final ObjLongConsumer<EngineCounter> counter;

  /**
   * All ranges share the routes, so that what one has learnt of a copy or a cache holds for all.
   */
  FileRanges(InputFile file, List<Route> routes, ObjLongConsumer<EngineCounter> counter) {
    this.file = file;
    this.routes = routes;
    this.counter = counter;
  }

  /** Streams a range, and asks for no byte past it. */
  public InputStream open(long startBytes, long endBytes) {
    return new ChunkStream(new Chunk(file, startBytes, endBytes), endBytes, routes, counter);
  }

  public void readFully(long startBytes, byte[] bytes, int start, int length) throws IOException {
    try (InputStream in = open(startBytes, startBytes + length)) {
      ByteStreams.readFully(in, bytes, start, length);
    }
  }

  /** Says that the ranges read so far are all that a chunk needs, wherever in the file they lie. */
  public void noteRead(Chunk chunk) {
    routes.get(0).noteRead(chunk);
  }
}
