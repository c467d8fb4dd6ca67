package io.kubemapreduce.operator.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.javaoperatorsdk.operator.api.monitoring.Metrics.ControllerExecution;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MonitorServerTest {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final List<String> brokenWatches = new CopyOnWriteArrayList<>();
  private MonitorServer server;

  private record Reconciliation(Callable<String> work) implements ControllerExecution<String> {
    @Override
    public String execute() throws Exception {
      return work.call();
    }

    @Override
    public String name() {
      return "reconcile";
    }

    @Override
    public String controllerName() {
      return "test";
    }

    @Override
    public String successTypeName(String result) {
      return result;
    }

    @Override
    public ResourceID resourceID() {
      return new ResourceID("job", "team");
    }

    @Override
    public Map<String, Object> metadata() {
      return Map.of();
    }
  }

  @BeforeEach
  void start() throws IOException {
    server =
        new MonitorServer(new InetSocketAddress("127.0.0.1", 0), registry, () -> brokenWatches);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void aBrokenWatchMakesItUnreadyButNotDead() throws Exception {
    assertThat(get("/readyz").statusCode()).isEqualTo(200);

    brokenWatches.add("job-pods");

    assertThat(get("/readyz"))
        .returns(503, HttpResponse::statusCode)
        .returns("not watching: job-pods\n", HttpResponse::body);
    assertThat(get("/healthz").statusCode()).isEqualTo(200);
  }

  @Test
  void aFailedReconciliationIsCountedAndStillFails() throws Exception {
    ControllerMetrics metrics = new ControllerMetrics(registry);
    Reconciliation failing =
        new Reconciliation(
            () -> {
              throw new IOException("refused");
            });

    assertThat(metrics.timeControllerExecution(new Reconciliation(() -> "done"))).isEqualTo("done");
    assertThatIOException().isThrownBy(() -> metrics.timeControllerExecution(failing));

    assertThat(get("/metrics").body().lines())
        .contains(
            "kmr_reconcile_seconds_count 2", "kmr_reconcile_errors_total 1.0", "kmr_leader 0.0");
  }

  private HttpResponse<String> get(String path) throws Exception {
    URI address = URI.create("http://127.0.0.1:" + server.port() + path);
    return HttpClient.newHttpClient()
        .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
  }
}
