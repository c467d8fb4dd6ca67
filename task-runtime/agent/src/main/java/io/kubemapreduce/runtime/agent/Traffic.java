package io.kubemapreduce.runtime.agent;

import static java.util.Objects.requireNonNull;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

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

  private final Map<Item, Counter> counters = new EnumMap<>(Item.class);

  Traffic() {
    for (Item item : Item.values()) {
      String name = MetricsRoute.PREFIX + item.name().toLowerCase(Locale.ROOT);
      counters.put(
          item, Counter.builder().name(name).help(item.meaning).withoutExemplars().build());
    }
  }

  void add(Item item, long amount) {
    requireNonNull(counters.get(item)).inc(amount);
  }

  void registerIn(PrometheusRegistry registry) {
    counters.values().forEach(registry::register);
  }
}
