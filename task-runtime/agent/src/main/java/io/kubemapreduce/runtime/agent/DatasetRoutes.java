package io.kubemapreduce.runtime.agent;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import io.fabric8.kubernetes.api.model.authentication.TokenReview;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewBuilder;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kubemapreduce.crds.node.ApiErrors;
import io.kubemapreduce.runtime.model.concurrent.Backoff;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.protocol.DatasetApi;
import io.kubemapreduce.runtime.storage.DiskStore;
import io.kubemapreduce.runtime.storage.FileFinder;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.transport.Exchange;
import io.kubemapreduce.runtime.transport.HttpFailure;
import io.kubemapreduce.runtime.transport.Server;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers the {@link DatasetApi}. */
public final class DatasetRoutes implements Server.Handler {
  private static final Pattern ACCOUNT = Pattern.compile("system:serviceaccount:([^:]+):.+");

  /** A busy node's first request can time out. This is less than kmr waits for an answer. */
  private static final Duration REVIEW_PATIENCE = Duration.ofSeconds(30);

  private final Datasets datasets;
  private final KubernetesClient kubernetes;

  public DatasetRoutes(Datasets datasets, KubernetesClient kubernetes) {
    this.datasets = datasets;
    this.kubernetes = kubernetes;
  }

  @Override
  public void handle(Exchange exchange) throws IOException {
    String namespace = namespaceOf(exchange.header(DatasetApi.TOKEN_HEADER));
    List<String> path = exchange.segments();
    checkArgument(path.size() == 3, "a request needs a verb and a location");
    Location location = DatasetApi.locationIn(path.get(2));
    switch (path.get(1)) {
      case DatasetApi.LIST ->
          exchange.reply(
              new DatasetApi.Holdings(
                  datasets.installation().topologyLabel(),
                  datasets.isWritable(namespace, location),
                  FileFinder.find(datasets.open(namespace, location), location)));
      case DatasetApi.PUT -> {
        put(datasets.openToWrite(namespace, location), location, exchange.body());
        exchange.reply("ok");
      }
      case DatasetApi.REMOVE -> {
        remove(datasets.openToWrite(namespace, location), location);
        exchange.reply("ok");
      }
      default -> throw new HttpFailure(HttpFailure.NOT_FOUND, "no such path");
    }
  }

  /** The file appears whole or not at all, and never replaces another. */
  private static void put(DiskStore store, Location file, InputStream content) throws IOException {
    Upload upload = store.begin(file, file.withKey(".kmr-put"));
    try (UploadStream out = store.write(upload)) {
      content.transferTo(out);
      store.complete(out.finish());
    } finally {
      store.abort(upload);
    }
  }

  /**
   * Also removes the folders that this empties, since one would keep a file from taking its name.
   */
  private static void remove(DiskStore store, Location file) throws IOException {
    store.delete(file);
    String key = file.key();
    try {
      for (int end = key.lastIndexOf('/'); end > 0; end = key.lastIndexOf('/', end - 1)) {
        store.delete(file.withKey(key.substring(0, end)));
      }
    } catch (DirectoryNotEmptyException stillUsed) {
      // So are the folders above it.
    }
  }

  private TokenReviewStatus review(String token) throws IOException {
    TokenReview review =
        new TokenReviewBuilder()
            .withNewSpec()
            .withToken(token)
            .withAudiences(DatasetApi.AUDIENCE)
            .endSpec()
            .build();
    try {
      return kubernetes.tokenReviews().create(review).getStatus();
    } catch (KubernetesClientException e) {
      throw new IOException(
          "the API server did not check the token: "
              + ApiErrors.describe(Throwables.getRootCause(e)),
          e);
    }
  }

  private String namespaceOf(String token) throws IOException {
    Optional<TokenReviewStatus> verdict =
        token.isEmpty()
            ? Optional.empty()
            : Optional.of(Backoff.retry(REVIEW_PATIENCE, () -> review(token)));
    return verdict
        .filter(
            status ->
                Boolean.TRUE.equals(status.getAuthenticated())
                    && status.getAudiences().contains(DatasetApi.AUDIENCE))
        .map(status -> ACCOUNT.matcher(status.getUser().getUsername()))
        .filter(Matcher::matches)
        .map(account -> account.group(1))
        .orElseThrow(
            () ->
                new HttpFailure(
                    HttpFailure.UNAUTHORIZED, "the ServiceAccount's token is missing or wrong"));
  }
}
