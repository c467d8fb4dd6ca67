package io.kubemapreduce.runtime.storage;

import static io.kubemapreduce.runtime.storage.StandIn.KEYS;
import static io.kubemapreduce.runtime.storage.StandIn.refuse;
import static io.kubemapreduce.runtime.storage.StandIn.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class StoreRetriesTest {
  private static final Location FILE = Location.parse("s3://bucket/file");

  private final StoreRetries retries = new StoreRetries(Duration.ZERO);
  private final AtomicInteger tries = new AtomicInteger();

  @Test
  void aStoreThatHasNeverAnsweredIsNotWaitedFor() {
    retries.setTimeout(StoreRetries.LONG_TIMEOUT);

    assertThatThrownBy(() -> retries.waitOut("S3", this::fail))
        .hasMessage("S3 is not working: dropped");
    assertThat(tries).hasValue(1);
  }

  @Test
  void aShorterTimeoutEndsAWaitThatHasBegunAndTheCleanUpDoesNotWaitAgain() {
    retries.noteAnswered();
    Operation<String> failsUntilStopped =
        () -> {
          if (tries.get() == 2) {
            assertThat(retries.trouble()).contains("S3 is not working: dropped");
            retries.setTimeout(Duration.ZERO);
          }
          return fail();
        };

    assertThatThrownBy(() -> retries.waitOut("S3", failsUntilStopped))
        .isInstanceOf(OutageException.class);
    retries.setTimeout(StoreRetries.LONG_TIMEOUT);
    assertThatThrownBy(() -> retries.waitOut("S3", this::fail)).isInstanceOf(OutageException.class);

    assertThat(tries).hasValue(4);
    assertThat(retries.trouble()).isEmpty();
  }

  @Test
  void slowDownIsAnAnswerAndSoIsWaitedOutEvenAtFirstContact() throws IOException {
    try (StandIn s3 =
        new StandIn(
            exchange -> {
              if (tries.incrementAndGet() < 3) {
                refuse(exchange, 503, "SlowDown");
              } else {
                reply(exchange, 200, "content");
              }
            })) {
      assertThat(s3.stores(KEYS).of(FILE).get(FILE)).contains("content".getBytes(UTF_8));
    }
  }

  @Test
  void aDownloadGoesOnWhereItsConnectionDropped() throws IOException {
    List<String> requests = new CopyOnWriteArrayList<>();
    try (StandIn s3 =
            new StandIn(
                exchange -> {
                  requests.add(
                      exchange.getRequestHeaders().getFirst("Range")
                          + " "
                          + exchange.getRequestHeaders().getFirst("If-Match"));
                  if (requests.size() > 1) {
                    reply(exchange, 206, "def");
                    return;
                  }
                  exchange.getResponseHeaders().add("ETag", "tag");
                  exchange.sendResponseHeaders(206, 6);
                  exchange.getResponseBody().write("abc".getBytes(UTF_8));
                  exchange.getResponseBody().flush();
                  throw new IOException("dropped");
                });
        InputStream download =
            s3.stores(KEYS).of(FILE).read(new StoredFile(FILE, 6, "tag"), 0, 6)) {
      assertThat(download).hasContent("abcdef");
    }

    assertThat(requests).containsExactly("bytes=0-5 tag", "bytes=3-5 tag");
  }

  private String fail() throws IOException {
    tries.incrementAndGet();
    throw new IOException("dropped");
  }
}
