package io.kubemapreduce.runtime.storage;

import com.google.common.base.Throwables;
import com.google.common.io.Closeables;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.concurrent.Transfers;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.minio.MinioAsyncClient;
import io.minio.ObjectArgs;
import io.minio.errors.ErrorResponseException;
import io.minio.errors.InvalidResponseException;
import io.minio.errors.ServerException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.security.cert.CertificateException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** Sends requests to S3, retries those that may yet succeed, and explains those that never will. */
final class S3Client {

  /** Starts a request. */
  @FunctionalInterface
  interface Request<T> {
    CompletableFuture<T> send(MinioAsyncClient minio) throws IOException;
  }

  private final S3Settings settings;
  private final @Nullable S3Keys keys;
  private final S3Requests minio;
  private final StoreRetries retries;
  private final S3Errors errors;

  S3Client(S3Settings settings, StoreRetries retries) {
    this.retries = retries;
    this.settings = settings;
    keys = S3Keys.of(settings).orElse(null);
    errors = new S3Errors(settings, keys);
    OkHttpClient http =
        S3Http.client(settings.endpoint(), settings)
            .newBuilder()
            .addInterceptor(new S3Answers())
            .build();
    MinioAsyncClient.Builder builder = MinioAsyncClient.builder().httpClient(http);
    try {
      builder.endpoint(settings.endpoint());
      settings.region().ifPresent(builder::region);
    } catch (IllegalArgumentException e) {
      throw new FatalException("spec.storage is not usable: " + Causes.describe(e) + ".", e);
    }
    if (keys != null) {
      builder.credentialsProvider(keys);
    }
    minio = new S3Requests(builder.build(), settings);
  }

  /** Aims a request at an object. */
  static <B extends ObjectArgs.Builder<B, ?>> B at(Location file, B request) {
    return request.bucket(file.root()).object(file.key());
  }

  /** Sends a request that has no expected way to fail. */
  <T> T call(Location about, Request<T> request) throws IOException {
    return tryCall(about, Set.of(), request).orElseThrow();
  }

  /** Sends a request. Returns nothing if S3 answers with one of the expected error codes. */
  <T> Optional<T> tryCall(Location about, Set<String> expectedCodes, Request<T> request)
      throws IOException {
    return withRetries(() -> once(about, expectedCodes, request));
  }

  /** Retries an operation for as long as S3 is worth waiting for. */
  <T> T withRetries(Operation<T> operation) throws IOException {
    return retries.waitOut(errors.service(), operation);
  }

  /** As {@link #tryCall}, with no retry. */
  <T> Optional<T> once(Location about, Set<String> expectedCodes, Request<T> request)
      throws IOException {
    return once(about, expectedCodes, request, /* mayRedirect= */ true);
  }

  private <T> Optional<T> once(
      Location about, Set<String> expectedCodes, Request<T> request, boolean mayRedirect)
      throws IOException {
    if (keys != null) {
      keys.refresh();
    }
    String region = minio.regionOf(about.root());
    try {
      T answer = Transfers.await(() -> await(request.send(minio)));
      retries.noteAnswered();
      return Optional.of(answer);
    } catch (IllegalArgumentException e) {
      throw new FatalException(
          about + " is not a valid S3 location: " + Causes.describe(e) + ".", e);
    } catch (IOException e) {
      if (e.getCause() instanceof ErrorResponseException error) {
        retries.noteAnswered();
        minio.learnRegion(about.root(), error.response());
        if (mayRedirect && !minio.regionOf(about.root()).equals(region)) {
          return once(about, expectedCodes, request, /* mayRedirect= */ false);
        }
        if (expectedCodes.contains(error.errorResponse().code())) {
          return Optional.empty();
        }
        throw errors.explain(about, error);
      }
      if (Throwables.getCausalChain(e).stream()
          .anyMatch(
              cause ->
                  cause instanceof CertificateException
                      || cause instanceof SSLPeerUnverifiedException)) {
        throw new FatalException(
            "The certificate of S3 at %s is not trusted for that name; give its authority in spec.storage.caConfigMap, or for a local run in AWS_CA_BUNDLE."
                .formatted(settings.endpoint()),
            e);
      }
      if (e.getCause() instanceof InvalidResponseException) {
        throw new IOException("its answer was not an S3 response", e);
      }
      if (e.getCause() instanceof ServerException bodiless) {
        throw new IOException("it answered " + bodiless.statusCode(), e);
      }
      throw e;
    }
  }

  /** An answer that comes after an interrupt would keep its connection, so it is closed. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody is left to hear of a failure.
  private static <T> T await(CompletableFuture<T> answer) throws IOException {
    try {
      return Threads.await(answer);
    } catch (InterruptedIOException e) {
      answer.thenAccept(
          late -> {
            if (late instanceof InputStream body) {
              Closeables.closeQuietly(body);
            }
          });
      throw e;
    }
  }
}
