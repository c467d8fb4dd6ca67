package io.kubemapreduce.runtime.storage;

import com.google.common.base.Suppliers;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import java.util.function.Supplier;

/** Finds the store of a location. S3's client is loaded only for a job that uses it. */
public final class Stores {
  private final Store disk = new DiskStore();
  private final Supplier<Store> s3;

  private final S3Settings settings;
  private final StoreRetries retries;

  public Stores(S3Settings settings) {
    this.settings = settings;
    retries = new StoreRetries(settings.firstContactTimeout());
    s3 =
        Suppliers.memoize(
            () -> new S3Store(new S3Client(settings, retries), PagePool.shareOfHeap()));
  }

  public String s3Endpoint() {
    return settings.endpoint();
  }

  /** Whether requests to S3 would be signed. */
  public boolean hasS3Keys() {
    return S3Keys.of(settings).isPresent();
  }

  public StoreRetries retries() {
    return retries;
  }

  public boolean s3RequesterPays() {
    return settings.requesterPays();
  }

  public S3Inspector s3Inspector() {
    return new S3Inspector(new S3Client(settings, retries));
  }

  public Store of(Location location) {
    return switch (location.scheme()) {
      case FILE -> disk;
      case S3 -> s3.get();
      case NODE ->
          throw new FatalException("Only input can be in a node dataset, not " + location + ".");
    };
  }
}
