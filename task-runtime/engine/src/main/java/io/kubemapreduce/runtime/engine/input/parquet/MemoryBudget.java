package io.kubemapreduce.runtime.engine.input.parquet;

/** Counts the heap that a footer or a row group's pages need, before they take it. */
final class MemoryBudget {
  private static final long LARGEST_ARRAY_BYTES = Integer.MAX_VALUE - 16;
  private static final long MAX_SPARE_BYTES = 256 << 10;

  private final long limitBytes = Runtime.getRuntime().maxMemory() / 2;
  private final String user;
  private long usedBytes;

  MemoryBudget(String user) {
    this.user = user;
  }

  void reserve(long bytes) {
    usedBytes += bytes;
    if (bytes > LARGEST_ARRAY_BYTES || usedBytes > limitBytes) {
      throw new UnsupportedException(
          "%s would take more than %d MiB, which is half of the heap; give the task more memory"
              .formatted(user, limitBytes >> 20));
    }
  }

  void release(long bytes) {
    usedBytes -= bytes;
  }

  /** Returns an array with a little room to spare, so that the next page is likely to fit too. */
  byte[] allocateRoomy(long bytes) {
    return allocate(bytes + Math.min(bytes / 8, MAX_SPARE_BYTES));
  }

  byte[] allocate(long bytes) {
    reserve(bytes);
    return new byte[(int) bytes];
  }
}
