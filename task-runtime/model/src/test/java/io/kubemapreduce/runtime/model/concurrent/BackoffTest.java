package io.kubemapreduce.runtime.model.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BackoffTest {
  private final AtomicInteger tries = new AtomicInteger();

  @Test
  void jitterSpreadsPausesBothWays() {
    assertThat(LongStream.generate(() -> Backoff.withJitter(1000)).limit(1000))
        .allMatch(millis -> millis >= 750 && millis <= 1250)
        .anyMatch(millis -> millis < 800)
        .anyMatch(millis -> millis > 1200);
  }

  @Test
  void pausesAreTransfersAndTheLastFailureIsThrown() {
    Transfers transfers = new Transfers();
    long mark = transfers.progressMark();

    assertThatIOException()
        .isThrownBy(() -> transfers.within(() -> Backoff.retry(Duration.ofMillis(500), this::fail)))
        .withMessage("try " + tries);
    assertThat(transfers.progressMark()).isNotEqualTo(mark);
  }

  @Test
  void anInterruptEndsAPause() {
    Thread.currentThread().interrupt();

    assertThatIOException()
        .isThrownBy(() -> Backoff.retry(Duration.ofSeconds(5), this::fail))
        .isInstanceOf(InterruptedIOException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(tries).hasValue(1);
  }

  private String fail() throws IOException {
    throw new IOException("try " + tries.incrementAndGet());
  }
}
