package io.kubemapreduce.runtime.storage;

import com.google.common.base.Suppliers;
import io.kubemapreduce.runtime.model.pod.PodContract;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How to reach S3. Not a record, so that no {@code toString} prints the keys. */
public final class S3Settings {
  private final Service service;
  private final Map<String, String> environment;
  private final Duration firstContactTimeout;
  private final Supplier<Optional<S3Profile>> profile = Suppliers.memoize(this::findProfile);
  private @Nullable Path keysDirectory;

  /** What a job says of its S3 service. */
  public record Service(
      @Nullable String endpoint,
      @Nullable String region,
      @Nullable String kmsKeyId,
      @Nullable Boolean requesterPays) {
    public Service(@Nullable String endpoint, @Nullable String region) {
      this(endpoint, region, null, null);
    }
  }

  /**
   * Takes the keys, and what the spec leaves out, from the environment.
   *
   * @param firstContactTimeout how long to try a service that has never answered
   */
  public S3Settings(
      Service service, Map<String, String> environment, Duration firstContactTimeout) {
    this.service = service;
    this.environment = environment;
    this.firstContactTimeout = firstContactTimeout;
  }

  /** Returns these settings with the keys in that directory, in which a Secret is mounted. */
  public S3Settings withKeysIn(Path directory) {
    S3Settings settings = new S3Settings(service, environment, firstContactTimeout);
    settings.keysDirectory = directory;
    return settings;
  }

  String endpoint() {
    return givenEndpoint().orElse("https://s3.amazonaws.com");
  }

  /**
   * Returns where a web identity is exchanged for keys. Services other than Amazon's do it
   * themselves.
   */
  String stsEndpoint() {
    return variable("AWS_ENDPOINT_URL_STS")
        .or(() -> givenEndpoint().filter(endpoint -> !endpoint.contains(".amazonaws.com")))
        .orElseGet(
            () ->
                "https://sts" + region().map(region -> "." + region).orElse("") + ".amazonaws.com");
  }

  Optional<Path> keysDirectory() {
    return Optional.ofNullable(keysDirectory);
  }

  private Optional<String> givenEndpoint() {
    return Optional.ofNullable(service.endpoint())
        .or(() -> variable("AWS_ENDPOINT_URL"))
        .or(() -> profile().flatMap(S3Profile::endpoint));
  }

  Optional<String> region() {
    return Optional.ofNullable(service.region())
        .or(() -> variable("AWS_REGION"))
        .or(() -> profile().flatMap(S3Profile::region));
  }

  Optional<String> kmsKeyId() {
    return Optional.ofNullable(service.kmsKeyId());
  }

  boolean requesterPays() {
    return Optional.ofNullable(service.requesterPays())
        .orElseGet(() -> variable("AWS_REQUEST_PAYER").filter("requester"::equals).isPresent());
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  Duration firstContactTimeout() {
    return firstContactTimeout;
  }

  Optional<S3Profile> profile() {
    return profile.get();
  }

  /** Keys that are given outright need no profile, and then its classes are never loaded. */
  private Optional<S3Profile> findProfile() {
    if (keysDirectory != null || variable(PodContract.ACCESS_KEY).isPresent()) {
      return Optional.empty();
    }
    return ServiceLoader.load(S3Profile.Finder.class, S3Profile.class.getClassLoader())
        .findFirst()
        .flatMap(finder -> finder.find(this::variable));
  }
}
