package io.kubemapreduce.runtime.agent;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.ArrayList;
import java.util.List;

/** What an agent has done since it started. */
final class Traffic {
  private final List<Counter> counters = new ArrayList<>();

  final Counter mapOutputReceivedBytes =
      counter("map_output_received_bytes", "Map output that map pods stored.");
  final Counter mapOutputServedBytes =
      counter("map_output_served_bytes", "Map output that reduce pods fetched.");
  final Counter datasetServedBytes =
      counter("dataset_served_bytes", "Bytes of datasets that jobs read.");
  final Counter cacheServedBytes =
      counter("cache_served_bytes", "Bytes of cached blocks that jobs read.");
  final Counter cacheHits = counter("cache_hits", "Requests for a block that the cache had.");
  final Counter cacheMisses =
      counter("cache_misses", "Requests for a block that the cache did not have.");
  final Counter failedRequests =
      counter("failed_requests", "Jobs' requests that were refused or broke off.");

  void registerIn(PrometheusRegistry registry) {
    counters.forEach(registry::register);
  }

  private Counter counter(String name, String meaning) {
    Counter counter =
        Counter.builder().name(MetricsRoute.PREFIX + name).help(meaning).withoutExemplars().build();
    counters.add(counter);
    return counter;
  }
}
