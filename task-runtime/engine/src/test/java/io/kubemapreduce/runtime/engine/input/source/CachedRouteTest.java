package io.kubemapreduce.runtime.engine.input.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.ByteRange;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.storage.S3Settings;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file on disk stands for the object, since the route asks only for a store. */
class CachedRouteTest {
  private static final String TEXT = "the object's bytes";

  private final Stores stores =
      new Stores(
          new S3Settings(
              new S3Settings.Service("http://127.0.0.1:1", null), Map.of(), Duration.ZERO));
  private final OneBlock cache = new OneBlock();
  private StoredFile object;

  @BeforeEach
  void fillTheCache(@TempDir Path directory) throws IOException {
    Location location = Location.of(Files.writeString(directory.resolve("object"), TEXT));
    object = stores.of(location).stat(location).orElseThrow();
    assertReadsFrom(EngineCounter.INPUT_BYTES_S3);
  }

  @Test
  void aBlockThatIsDamagedAnywhereIsReadAgainAndReplaced() throws IOException {
    for (int i = 0; i < cache.block.length; i++) {
      cache.block[i] ^= 1;
      assertReadsFrom(EngineCounter.INPUT_BYTES_S3);
      assertReadsFrom(EngineCounter.INPUT_BYTES_NODE_LOCAL);

      cache.block = Arrays.copyOf(cache.block, i);
      assertReadsFrom(EngineCounter.INPUT_BYTES_S3);
      assertReadsFrom(EngineCounter.INPUT_BYTES_NODE_LOCAL);
    }
  }

  @Test
  void aCacheThatFailsCostsOnlyAReadOfTheObject() throws IOException {
    cache.isDown = true;

    assertReadsFrom(EngineCounter.INPUT_BYTES_S3);
  }

  @Test
  void aBlockIsNotServedOnceTheStoreRefusesItsObject() throws IOException {
    stores.of(object.location()).delete(object.location());

    assertThatThrownBy(() -> assertReadsFrom(EngineCounter.INPUT_BYTES_NODE_LOCAL))
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("changed or deleted");
  }

  private void assertReadsFrom(EngineCounter source) throws IOException {
    Route route =
        new CachedRoute(
            object, stores, cache, new HashMap<>(Map.of(cache.ownNode(), Distance.NODE)));
    Route.Stretch stretch = route.read(4, TEXT.length());
    assertThat(stretch.bytes()).hasContent(TEXT.substring(4));
    assertThat(stretch.source()).isEqualTo(source);
  }

  private static final class OneBlock implements NodeCaches {
    byte[] block = {};
    boolean isDown;

    @Override
    public Map<String, List<ByteRange>> spans(String node, List<String> keys) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<byte[]> findBlock(String node, String key, long offset) throws IOException {
      if (isDown) {
        throw new IOException("the agent is down");
      }
      return Optional.of(block);
    }

    @Override
    public void keepBlock(String key, ByteRange span, byte[] stored) {
      block = stored.clone();
    }

    @Override
    public String ownNode() {
      return "here";
    }
  }
}
