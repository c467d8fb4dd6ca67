package io.kubemapreduce.runtime.transport;

import io.kubemapreduce.runtime.model.concurrent.Transfers;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Posts to another pod of the same job, or to an agent. Retrying is the caller's business. */
public final class Client {
  private final String token;
  private final OkHttpClient http =
      new OkHttpClient.Builder()
          .proxy(Proxy.NO_PROXY)
          .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT)) // Spares loading TLS at start-up.
          .followRedirects(false)
          .addNetworkInterceptor(new SocketTimeoutOnly())
          .connectTimeout(Duration.ofSeconds(3))
          .readTimeout(Duration.ofSeconds(20))
          .writeTimeout(Duration.ofSeconds(20))
          .build();

  public Client(String token) {
    this.token = token;
  }

  /** Sends JSON and reads JSON. */
  public <T> T call(String url, Object request, Class<T> answerType) throws IOException {
    try (InputStream answer = stream(url, request)) {
      return Json.read(answer.readAllBytes(), answerType);
    }
  }

  /** Sends JSON, and returns the answer's bytes as they come. */
  public InputStream stream(String url, Object request) throws IOException {
    return post(url, RequestBody.create(Json.write(request), null));
  }

  public void upload(String url, Path file) throws IOException {
    post(url, RequestBody.create(file.toFile(), null)).close();
  }

  public void upload(String url, byte[] content) throws IOException {
    post(url, RequestBody.create(content, null)).close();
  }

  private InputStream post(String url, RequestBody body) throws IOException {
    Request request =
        new Request.Builder()
            .url(url)
            .header("Authorization", "Bearer " + token)
            .post(body)
            .build();
    Response response = Transfers.await(http.newCall(request)::execute);
    if (response.isSuccessful()) {
      return Transfers.reading(response.body().byteStream());
    }
    try (response) {
      String reason = response.body().string();
      if (response.code() == HttpFailure.FATAL) {
        throw new FatalException(reason);
      }
      throw new HttpFailure(response.code(), reason);
    }
  }
}
