package io.kubemapreduce.runtime.engine.input.source;

import com.google.common.hash.Hashing;
import io.kubemapreduce.runtime.model.file.ByteRange;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The blocks of S3 objects that the agents keep for a job's namespace. An object goes by a {@link
 * #keyOf key}.
 */
public interface NodeCaches {
  /** The most that a block holds. */
  int MAX_BLOCK_BYTES = 8 << 20;

  /** Returns a name that differs for every service, object and version. */
  static String keyOf(String endpoint, StoredFile object) {
    return Hashing.sha256().hashBytes(Json.write(List.of(endpoint, object))).toString();
  }

  /**
   * Returns the key of an object's notes. A note is a block with no content, whose span is a chunk
   * of which the node has all that a job needed, such as some columns of Parquet.
   */
  static String notesKeyOf(String key) {
    return Hashing.sha256().hashUnencodedChars(key).toString();
  }

  /** Returns what a node has of some objects, by key. */
  Map<String, List<ByteRange>> spans(String node, List<String> keys) throws IOException;

  /** Returns a node's block that holds an offset, as it was stored. */
  Optional<byte[]> findBlock(String node, String key, long offset) throws IOException;

  /** Has this worker's node keep a block. */
  void keepBlock(String key, ByteRange span, byte[] stored) throws IOException;

  String ownNode();
}
