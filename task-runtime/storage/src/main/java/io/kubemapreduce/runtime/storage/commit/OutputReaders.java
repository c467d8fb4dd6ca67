package io.kubemapreduce.runtime.storage.commit;

import io.kubemapreduce.runtime.model.concurrent.Batches;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.Stores;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One {@link OutputReader} for each store, so that all of a job's paths into an output lead to one
 * result.
 */
public final class OutputReaders {
  private final Stores stores;
  private final Map<Store, OutputReader> readers = new ConcurrentHashMap<>();

  public OutputReaders(Stores stores) {
    this.stores = stores;
  }

  public OutputReader of(Location location) {
    return readers.computeIfAbsent(
        stores.of(location), store -> new OutputReader(store, Batches.PARALLEL));
  }
}
