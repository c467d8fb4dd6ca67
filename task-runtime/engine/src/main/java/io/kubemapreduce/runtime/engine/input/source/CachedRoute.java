package io.kubemapreduce.runtime.engine.input.source;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteStreams;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.file.ByteRange;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads an S3 object from the caches of near nodes, and fills this node's with what they lack.
 *
 * <p>A stored block is its offset as an int64, its bytes, and a CRC32C of both. A cache that fails
 * or is damaged costs only a read from S3.
 */
final class CachedRoute implements Route {
  private static final Logger LOG = LoggerFactory.getLogger(CachedRoute.class);
  private static final int FRAME_BYTES = Long.BYTES + Integer.BYTES;

  private final StoredFile object;
  private final String key;
  private final Store s3;
  private final NodeCaches caches;
  private final Map<String, Distance> nodes;
  private boolean isAllowed;
  private boolean hasUsedOtherNode;

  /** Takes the nodes to ask, nearest first. */
  CachedRoute(StoredFile object, Stores stores, NodeCaches caches, Map<String, Distance> nodes) {
    this.object = object;
    key = NodeCaches.keyOf(stores.s3Endpoint(), object);
    s3 = stores.of(object.location());
    this.caches = caches;
    this.nodes = nodes;
  }

  @Override
  public Stretch read(long start, long end) throws IOException {
    for (Map.Entry<String, Distance> node : List.copyOf(nodes.entrySet())) {
      Optional<byte[]> block = find(node.getKey(), start);
      if (block.isPresent()) {
        requireAllowed();
        hasUsedOtherNode |= node.getValue() != Distance.NODE;
        return slice(block.get(), start, end, node.getValue().inputBytes());
      }
    }
    return slice(
        fill(start, Math.min(end, start + NodeCaches.MAX_BLOCK_BYTES)),
        start,
        end,
        EngineCounter.INPUT_BYTES_S3);
  }

  @Override
  public void noteRead(Chunk chunk) {
    if (!hasUsedOtherNode) {
      keep(NodeCaches.notesKeyOf(key), chunk.startBytes(), chunk.endBytes(), new byte[0]);
    }
  }

  /**
   * One byte, read with the job's own keys and the planned ETag, proves both the right and the
   * version.
   */
  private void requireAllowed() throws IOException {
    if (!isAllowed) {
      try (InputStream first = s3.read(object, 0, 1)) {
        ByteStreams.exhaust(first);
      }
      isAllowed = true;
    }
  }

  private Optional<byte[]> find(String node, long offset) {
    try {
      return caches
          .findBlock(node, key, offset)
          .filter(block -> isIntact(block) && startOf(block) <= offset && offset < endOf(block));
    } catch (IOException e) {
      giveUpOn(node, e);
      return Optional.empty();
    }
  }

  private byte[] fill(long start, long end) throws IOException {
    int length = (int) (end - start);
    byte[] block = new byte[length + FRAME_BYTES];
    try (InputStream in = s3.read(object, start, end)) {
      ByteStreams.readFully(in, block, Long.BYTES, length);
    }
    ByteBuffer.wrap(block).putLong(start).putInt(Long.BYTES + length, checksum(block));
    keep(key, start, end, block);
    return block;
  }

  private void keep(String blockKey, long start, long end, byte[] block) {
    try {
      if (nodes.containsKey(caches.ownNode())) {
        caches.keepBlock(blockKey, new ByteRange(start, end), block);
      }
    } catch (IOException e) {
      giveUpOn(caches.ownNode(), e);
    }
  }

  private void giveUpOn(String node, IOException failure) {
    LOG.warn("Going on without the cache on {}: {}", node, Causes.describe(failure));
    nodes.remove(node);
  }

  private static Stretch slice(byte[] block, long start, long end, EngineCounter source) {
    long last = Math.min(end, endOf(block));
    return new Stretch(
        new ByteArrayInputStream(
            block, Long.BYTES + (int) (start - startOf(block)), (int) (last - start)),
        last,
        source);
  }

  private static boolean isIntact(byte[] block) {
    return block.length > FRAME_BYTES
        && ByteBuffer.wrap(block).getInt(block.length - Integer.BYTES) == checksum(block);
  }

  private static long startOf(byte[] block) {
    return ByteBuffer.wrap(block).getLong();
  }

  private static long endOf(byte[] block) {
    return startOf(block) + block.length - FRAME_BYTES;
  }

  private static int checksum(byte[] block) {
    return Hashing.crc32c().hashBytes(block, 0, block.length - Integer.BYTES).asInt();
  }
}
