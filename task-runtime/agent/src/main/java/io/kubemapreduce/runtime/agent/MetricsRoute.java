package io.kubemapreduce.runtime.agent;

import io.kubemapreduce.runtime.model.pod.PodContract;
import io.kubemapreduce.runtime.transport.Exchange;
import io.kubemapreduce.runtime.transport.HttpFailure;
import io.kubemapreduce.runtime.transport.Server;
import java.io.IOException;
import java.util.Locale;

/**
 * Answers Prometheus. It writes the format itself, because a library here would be on the class
 * path of every job's pods, to slow their start and to clash with a job's own copy.
 */
record MetricsRoute(Traffic traffic, JobDirectories jobs, BlockCache cache)
    implements Server.Handler {
  @Override
  public void handle(Exchange exchange) throws IOException {
    if (!exchange.path().equals(PodContract.METRICS_PATH)) {
      throw new HttpFailure(HttpFailure.NOT_FOUND, "no such path");
    }
    StringBuilder page =
        new StringBuilder()
            .append(gauge("map_output_bytes", "Map output on the disk.", jobs.usedBytes()))
            .append(gauge("cache_bytes", "What the S3 cache takes of its cap.", cache.usedBytes()))
            .append(gauge("cache_cap_bytes", "The S3 cache's cap.", cache.capBytes()))
            .append(gauge("disk_free_bytes", "Room on the disk.", jobs.freeBytes()));
    for (Traffic.Item item : Traffic.Item.values()) {
      String name = item.name().toLowerCase(Locale.ROOT) + "_total";
      page.append(metric(name, "counter", item.meaning, traffic.get(item)));
    }
    exchange.replyWithText(PodContract.METRICS_CONTENT_TYPE, page.toString());
  }

  private static String gauge(String name, String meaning, long value) {
    return metric(name, "gauge", meaning, value);
  }

  private static String metric(String name, String type, String meaning, long value) {
    return """
        # HELP %1$s %2$s
        # TYPE %1$s %3$s
        %1$s %4$s
        """
        .formatted("kmr_agent_" + name, meaning, type, value);
  }
}
