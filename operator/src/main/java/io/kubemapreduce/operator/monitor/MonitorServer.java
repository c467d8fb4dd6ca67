package io.kubemapreduce.operator.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.kubemapreduce.runtime.model.pod.PodContract;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Supplier;

/** Answers probes and scrapes. */
public final class MonitorServer implements AutoCloseable {
  private final HttpServer server;

  /**
   * Starts to serve.
   *
   * @param brokenWatches names the watches that get no news. They make the operator unready, but
   *     not dead: a restart would not bring the API server or a lost right back.
   */
  public MonitorServer(
      InetSocketAddress address,
      PrometheusMeterRegistry registry,
      Supplier<List<String>> brokenWatches)
      throws IOException {
    server = HttpServer.create(address, 0);
    server.createContext(PodContract.HEALTH_PATH, http -> reply(http, 200, "ok\n"));
    server.createContext(PodContract.METRICS_PATH, http -> reply(http, 200, registry.scrape()));
    server.createContext("/readyz", http -> replyOnReadiness(http, brokenWatches.get()));
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static void replyOnReadiness(HttpExchange http, List<String> brokenWatches)
      throws IOException {
    if (brokenWatches.isEmpty()) {
      reply(http, 200, "ok\n");
    } else {
      reply(http, 503, "not watching: " + String.join(", ", brokenWatches) + "\n");
    }
  }

  private static void reply(HttpExchange http, int status, String text) throws IOException {
    try (http) {
      byte[] body = text.getBytes(UTF_8);
      http.getResponseHeaders().set("Content-Type", PodContract.METRICS_CONTENT_TYPE);
      http.sendResponseHeaders(status, body.length);
      http.getResponseBody().write(body);
    }
  }
}
