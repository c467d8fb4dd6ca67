package io.kubemapreduce.runtime.agent;

import com.google.common.util.concurrent.AtomicLongMap;

/** What an agent has done since it started. */
final class Traffic {
  /** What is counted. Its name, in lower case, is part of its metric's. */
  enum Item {
    MAP_OUTPUT_RECEIVED_BYTES("Map output that map pods stored."),
    MAP_OUTPUT_SERVED_BYTES("Map output that reduce pods fetched."),
    DATASET_SERVED_BYTES("Bytes of datasets that jobs read."),
    CACHE_SERVED_BYTES("Bytes of cached blocks that jobs read."),
    CACHE_HITS("Requests for a block that the cache had."),
    CACHE_MISSES("Requests for a block that the cache did not have."),
    FAILED_REQUESTS("Jobs' requests that were refused or broke off.");

    final String meaning;

    Item(String meaning) {
      this.meaning = meaning;
    }
  }

  private final AtomicLongMap<Item> counts = AtomicLongMap.create();

  void add(Item item, long amount) {
    counts.addAndGet(item, amount);
  }

  long get(Item item) {
    return counts.get(item);
  }
}
