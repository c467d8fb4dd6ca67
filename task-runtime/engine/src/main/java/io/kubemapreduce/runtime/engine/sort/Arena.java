package io.kubemapreduce.runtime.engine.sort;

import java.util.Arrays;

/**
 * Records in pages of memory. A record's address is its page's number above its index in the page,
 * so addresses grow in the order of arrival.
 */
final class Arena {
  private static final int CACHE_LINE_BYTES = 64;
  private static final int INDEX_BITS = 18;
  static final int MAX_PAGE_BYTES = 1 << INDEX_BITS;

  /** How many records are worth a {@link #warm} at once. */
  static final int WARMED_RECORDS = 64;

  private final SortMemory memory;
  private byte[][] pages = new byte[16][];
  private int pageCount;
  private byte[] page = {};
  private int used;
  private long heldBytes;
  private int records;

  /** Only keeps the compiler from dropping the loads that warm the cache. */
  @SuppressWarnings("UnusedVariable")
  private int warmed;

  Arena(SortMemory memory) {
    this.memory = memory;
  }

  /** Copies a record in, and returns its address. */
  int add(byte[] bytes, int start, int keyLength, int valueLength) {
    int needed = RecordView.MAX_HEADER_BYTES + keyLength + valueLength;
    if (needed > page.length - used) {
      addPage(needed);
    }
    int address = (pageCount - 1) << INDEX_BITS | used;
    used = RecordView.store(bytes, start, keyLength, valueLength, page, used);
    records++;
    return address;
  }

  /** Does the same, and puts some zeros after the record. */
  int add(byte[] bytes, int start, int keyLength, int valueLength, int trailerBytes) {
    int needed = RecordView.MAX_HEADER_BYTES + keyLength + valueLength + trailerBytes;
    if (needed > page.length - used) {
      addPage(needed);
    }
    int address = add(bytes, start, keyLength, valueLength);
    Arrays.fill(page, used, used + trailerBytes, (byte) 0);
    used += trailerBytes;
    return address;
  }

  void show(int address, RecordView view) {
    view.show(pages[address >>> INDEX_BITS], address & (MAX_PAGE_BYTES - 1));
  }

  /**
   * Starts to bring some records into the cache, all at once. Their lengths are yet unread, so the
   * mean stands in.
   */
  void warm(int[] addresses, int from, int to) {
    long meanBytes = heldBytes / Math.max(1, records);
    touch(addresses, from, to, 0, (int) Math.min(meanBytes, CACHE_LINE_BYTES));
    if (meanBytes > CACHE_LINE_BYTES) {
      int last = (int) Math.min(meanBytes, 2 * CACHE_LINE_BYTES);
      touch(addresses, from, to, last, last);
    }
  }

  long heldBytes() {
    return heldBytes;
  }

  void clear() {
    for (int i = 0; i < pageCount; i++) {
      memory.returnPage(pages[i]);
    }
    pages = new byte[pages.length][];
    pageCount = 0;
    page = new byte[0];
    used = 0;
    heldBytes = 0;
    records = 0;
  }

  /**
   * Loads two bytes of each record. The fewer steps this loop has, the more loads are under way at
   * once.
   */
  private void touch(int[] addresses, int from, int to, int offset, int laterOffset) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      byte[] bytes = pages[addresses[i] >>> INDEX_BITS];
      int index = addresses[i] & (MAX_PAGE_BYTES - 1);
      if (index + laterOffset < bytes.length) {
        sum += bytes[index + offset] + bytes[index + laterOffset];
      }
    }
    warmed = sum;
  }

  private void addPage(int minimumBytes) {
    if (pageCount == pages.length) {
      pages = Arrays.copyOf(pages, pageCount * 2);
    }
    page = memory.takePage(minimumBytes);
    pages[pageCount++] = page;
    used = 0;
    heldBytes += page.length;
  }
}
