package io.kubemapreduce.runtime.engine.sort;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The memory that one worker may sort in. It keeps its pages from task to task, so that the
 * collector does not have to copy them again for each.
 */
public final class SortMemory {
  /** The addresses of an {@link Arena} reach twice as far, which leaves room for folded records. */
  private static final long MAX_BYTES = 1 << 30;

  /** The rest is for the user's code, for buffers, and for the collector to work in. */
  private static final double SHARE_OF_HEAP = 0.4;

  /** With less heap than this each, slots would spill too often to gain from being more. */
  private static final long MIN_HEAP_PER_SLOT = 64 << 20;

  private final long limitBytes;
  private final int pageBytes;
  private final Deque<byte[]> freePages = new ArrayDeque<>();
  private final NumberTable numberTable = new NumberTable();
  private long setAsideBytes;

  public SortMemory(long limitBytes) {
    this.limitBytes = Math.min(MAX_BYTES, limitBytes);
    pageBytes = (int) Math.max(64, Math.min(Arena.MAX_PAGE_BYTES, limitBytes / 64));
  }

  /** Returns how much all the workers in this process may sort in together. */
  public static long heapShareBytes() {
    return (long) (Runtime.getRuntime().maxMemory() * SHARE_OF_HEAP);
  }

  /** Returns how many of the slots that are wanted this process's heap can afford. */
  public static int affordableSlots(int wanted) {
    return (int)
        Math.min(wanted, Math.max(1, Runtime.getRuntime().maxMemory() / MIN_HEAP_PER_SLOT));
  }

  long limitBytes() {
    return limitBytes - setAsideBytes;
  }

  /**
   * Says how much is held by sorted records that are being read, which a new sorter must do
   * without.
   */
  void setAside(long bytes) {
    setAsideBytes = bytes;
  }

  /** Returns a table that is empty, and as large as the last task needed. */
  NumberTable numberTable() {
    return numberTable;
  }

  /** Returns a page of the usual size, or a larger one for a record that needs it. */
  byte[] takePage(int minimumBytes) {
    if (minimumBytes > pageBytes) {
      dropFreePages();
      return new byte[minimumBytes];
    }
    return freePages.isEmpty() ? new byte[pageBytes] : freePages.pop();
  }

  /** Leaves the heap to a large record. */
  void dropFreePages() {
    freePages.clear();
  }

  void returnPage(byte[] page) {
    if (page.length == pageBytes) {
      freePages.push(page);
    }
  }
}
