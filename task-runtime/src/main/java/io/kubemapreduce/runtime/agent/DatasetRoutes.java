package io.kubemapreduce.runtime.agent;

import static com.google.common.base.Preconditions.checkArgument;

import io.fabric8.kubernetes.api.model.authentication.TokenReview;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kubemapreduce.runtime.http.Exchange;
import io.kubemapreduce.runtime.http.HttpFailure;
import io.kubemapreduce.runtime.http.Server;
import io.kubemapreduce.runtime.storage.DiskStore;
import io.kubemapreduce.runtime.storage.FileFinder;
import io.kubemapreduce.runtime.storage.Location;
import io.kubemapreduce.runtime.storage.Upload;
import io.kubemapreduce.runtime.storage.UploadStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers the {@link DatasetApi}. */
public final class DatasetRoutes implements Server.Handler {
  private static final Pattern ACCOUNT = Pattern.compile("system:serviceaccount:([^:]+):.+");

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
                  FileFinder.find(datasets.open(namespace, location), location)));
      case DatasetApi.PUT -> {
        put(datasets.openToWrite(namespace, location), location, exchange.body());
        exchange.reply("ok");
      }
      case DatasetApi.REMOVE -> {
        datasets.openToWrite(namespace, location).delete(location);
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

  private String namespaceOf(String token) throws HttpFailure {
    TokenReview review =
        new TokenReviewBuilder()
            .withNewSpec()
            .withToken(token)
            .withAudiences(DatasetApi.AUDIENCE)
            .endSpec()
            .build();
    return Optional.of(review)
        .filter(any -> !token.isEmpty())
        .map(kubernetes.tokenReviews()::create)
        .map(TokenReview::getStatus)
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
