package io.kubemapreduce.runtime.model.file;

import static com.google.common.base.Preconditions.checkArgument;

import io.kubemapreduce.runtime.model.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The input of one map task.
 *
 * @param holders the nodes that have all of it on their disks
 * @param firstHeader the columns that a script gets from each of its CSV files; if null, the file's
 *     own
 * @param opaqueBytes the length of a split that has no chunks, because its program reads it by
 *     itself
 * @param wasKept true if an earlier run has kept an output of it, which will most likely serve
 */
public record Split(
    List<Chunk> chunks,
    List<String> holders,
    @Nullable CsvHeader firstHeader,
    @Nullable Long opaqueBytes,
    @Nullable Boolean wasKept) {
  private static final int NAME_DIGITS = 16;

  public Split {
    checkArgument(chunks.isEmpty() == (opaqueBytes != null), "a split is empty");
  }

  public Split(List<Chunk> chunks, List<String> holders, @Nullable CsvHeader firstHeader) {
    this(chunks, holders, firstHeader, null, null);
  }

  public Split(List<Chunk> chunks, List<String> holders) {
    this(chunks, holders, null);
  }

  /** Returns a split of which the engine knows only how long it is, and where. */
  public static Split opaque(long bytes, List<String> holders) {
    return new Split(List.of(), holders, null, bytes, null);
  }

  public Split withHolders(List<String> nodes) {
    return new Split(chunks, nodes, firstHeader, opaqueBytes, wasKept);
  }

  public Split asKept() {
    return new Split(chunks, holders, firstHeader, opaqueBytes, true);
  }

  /**
   * Returns a name for it in one of a step's inputs, which stays when other files come and go, and
   * when its own change.
   */
  public String nameIn(String step, int input) {
    Chunk first = chunks.get(0);
    return Json.digest(
            step, input, first.file().location(), first.file().holders(), first.startBytes())
        .substring(0, NAME_DIGITS);
  }

  public long length() {
    return opaqueBytes != null ? opaqueBytes : chunks.stream().mapToLong(Chunk::length).sum();
  }

  /** Whether it can be read only through one of its holders. */
  public boolean needsHolder() {
    return !chunks.isEmpty() && chunks.get(0).file().location().scheme() == Location.Scheme.NODE;
  }

  @Override
  public String toString() {
    if (chunks.isEmpty()) {
      return "a split of " + opaqueBytes + " bytes";
    }
    int others = chunks.size() - 1;
    return chunks.get(0)
        + (others == 0 ? "" : " and " + others + (others == 1 ? " more file" : " more files"));
  }
}
