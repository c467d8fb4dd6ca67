package io.kubemapreduce.operator.sync;

import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import io.kubemapreduce.runtime.model.sync.SyncResponse;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import io.micrometer.core.instrument.Metrics;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes one sync call. A coordinator's pod is in the user's hands, so nothing about its answer is
 * taken on trust: not its size, its pace or its shape.
 */
final class SyncClient {
  /** Far above a response that asks for thousands of workers. */
  static final int MAX_RESPONSE_BYTES = 2 << 20;

  /** Above the most that counters and a message can take. It goes to etcd. */
  private static final int MAX_PROGRESS_BYTES = 128 << 10;

  private static final Duration TIMEOUT = SyncRequest.LONGEST_WAIT.plusSeconds(5);
  private static final Pattern WORKER_NAME = Pattern.compile("[a-z0-9]([-a-z0-9]{0,22}[a-z0-9])?");

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(3))
          .build();

  CompletableFuture<SyncResponse> call(String address, String token, SyncRequest content) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + address + SyncRequest.PATH))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofByteArray(Json.write(content)))
            .build();
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    CompletableFuture<HttpResponse<Void>> exchange =
        http.sendAsync(
            request,
            BodyHandlers.ofByteArrayConsumer(
                chunk -> chunk.ifPresent(bytes -> append(body, bytes))));
    // A request's own timeout ends with the headers. This one covers the body too.
    return exchange
        .thenApply(response -> parse(response.statusCode(), body.toByteArray()))
        .orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .whenComplete(
            (response, failure) -> {
              exchange.cancel(true);
              Metrics.counter("kmr.syncs", "outcome", outcomeOf(failure)).increment();
            });
  }

  /** A closed port is told apart, because every coordinator has one for a moment as it starts. */
  private static String outcomeOf(@Nullable Throwable failure) {
    if (failure == null) {
      return "answered";
    }
    return failure.getCause() instanceof ConnectException ? "refused" : "failed";
  }

  private static void append(ByteArrayOutputStream body, byte[] bytes) {
    if (body.size() + bytes.length > MAX_RESPONSE_BYTES) {
      throw new IllegalStateException(
          "the response is larger than " + MAX_RESPONSE_BYTES + " bytes");
    }
    body.writeBytes(bytes);
  }

  private static SyncResponse parse(int status, byte[] body) {
    if (status != HttpURLConnection.HTTP_OK) {
      throw new IllegalStateException("the response has status " + status);
    }
    try {
      // This also refuses a field that is missing or null.
      SyncResponse response = Json.read(body, SyncResponse.class);
      if (!fitsInStatus(response.progress())
          || !response.start().stream().allMatch(SyncClient::isWorker)) {
        throw new IllegalStateException("the response is malformed");
      }
      return response;
    } catch (IOException e) {
      throw new UncheckedIOException("the response is not JSON of the right shape", e);
    }
  }

  private static boolean fitsInStatus(Progress progress) {
    return Json.write(progress).length <= MAX_PROGRESS_BYTES;
  }

  private static boolean isWorker(WorkerRequest request) {
    return request.role() != Role.COORDINATOR && WORKER_NAME.matcher(request.name()).matches();
  }
}
