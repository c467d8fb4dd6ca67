package io.kubemapreduce.runtime.model.file;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The input of one map task.
 *
 * @param holders the nodes that have all of it on their disks
 * @param firstHeader the columns that a script gets from each of its CSV files; if null, the file's
 *     own
 */
public record Split(List<Chunk> chunks, List<String> holders, @Nullable CsvHeader firstHeader) {
  public Split(List<Chunk> chunks, List<String> holders) {
    this(chunks, holders, null);
  }

  public long length() {
    return chunks.stream().mapToLong(Chunk::length).sum();
  }

  /** Whether it can be read only through one of its holders. */
  public boolean needsHolder() {
    return chunks.get(0).file().location().scheme() == Location.Scheme.NODE;
  }

  @Override
  public String toString() {
    int others = chunks.size() - 1;
    return chunks.get(0)
        + (others == 0 ? "" : " and " + others + (others == 1 ? " more file" : " more files"));
  }
}
