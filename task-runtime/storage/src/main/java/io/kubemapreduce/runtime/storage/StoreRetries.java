package io.kubemapreduce.runtime.storage;

import com.google.common.collect.Comparators;
import io.kubemapreduce.runtime.model.concurrent.Backoff;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.failure.Causes;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Waits for a store that is unwell, on behalf of all of a process's requests, and can say what they
 * wait for.
 */
public final class StoreRetries {
  /** For a job that is running, which has much to lose, and a status that says why it waits. */
  public static final Duration LONG_TIMEOUT = Duration.ofHours(1);

  /** For anything else. It is enough to sit out a restart of the service. */
  public static final Duration SHORT_TIMEOUT = Duration.ofMinutes(2);

  private final Duration firstContactTimeout;
  private final Map<Thread, String> troubles = new ConcurrentHashMap<>();
  private volatile Duration timeout = SHORT_TIMEOUT;
  private volatile boolean hasAnswered;

  /** Keeps the clean-up after a request that gave up from waiting as long again. */
  private volatile boolean hasGivenUp;

  StoreRetries(Duration firstContactTimeout) {
    this.firstContactTimeout = firstContactTimeout;
  }

  /** Sets how long a request is retried. It holds for those that are waiting already. */
  public void setTimeout(Duration timeout) {
    this.timeout = timeout;
  }

  /** Notes that the store exists, so that its silence is an outage and no wrong address. */
  public void noteAnswered() {
    hasAnswered = true;
  }

  /** Returns why a request is being retried at present, if any is. */
  public Optional<String> trouble() {
    return troubles.values().stream().min(Comparator.naturalOrder());
  }

  /** Runs a request until it succeeds, or throws {@link OutageException}. */
  <T> T waitOut(String service, Operation<T> request) throws IOException {
    long startNanos = System.nanoTime();
    Backoff backoff = new Backoff(LONG_TIMEOUT);
    try {
      while (true) {
        try {
          T result = request.run();
          hasGivenUp = false;
          return result;
        } catch (OutageException ofInnerRequest) {
          throw ofInnerRequest;
        } catch (IOException e) {
          String trouble = service + " is not working: " + Causes.describe(e);
          if (System.nanoTime() - startNanos >= currentTimeout().toNanos()) {
            hasGivenUp = hasAnswered;
            throw new OutageException(trouble, e);
          }
          troubles.put(Thread.currentThread(), trouble);
          backoff.pauseOrThrow(new OutageException(trouble, e));
        }
      }
    } finally {
      troubles.remove(Thread.currentThread());
    }
  }

  private Duration currentTimeout() {
    return hasAnswered && !hasGivenUp ? timeout : Comparators.min(timeout, firstContactTimeout);
  }
}
