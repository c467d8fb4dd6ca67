package io.kubemapreduce.runtime.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.runtime.model.file.ByteRange;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlockCacheTest {
  private static final String KEY = "a".repeat(64);
  private static final int BLOCK_BYTES = 32 << 10;

  @TempDir Path directory;

  @Test
  void pastItsCapItDropsTheBlockThatWasUsedLongestAgo() throws IOException {
    BlockCache cache = cacheOf(3);
    keep(cache, "team", 0, 1, 2);
    cache.open("team", KEY, 5).orElseThrow().close();

    keep(cache, "team", 3);

    assertThat(blocksIn(cache, "team")).containsExactly(0L, 2L, 3L);
  }

  @Test
  void aBlockThatIsKeptTwiceCountsOnce() throws IOException {
    BlockCache cache = cacheOf(2);

    keep(cache, "team", 0, 1, 1, 1);

    assertThat(blocksIn(cache, "team")).containsExactly(0L, 1L);
  }

  @Test
  void aCapOfZeroKeepsNothing() throws IOException {
    keep(cacheOf(0), "team", 0);

    assertThat(directory.resolve("cache/team")).isEmptyDirectory();
  }

  @Test
  void aRestartKeepsTheOrderOfUseAndDropsUnfinishedBlocks() throws IOException {
    BlockCache first = cacheOf(3);
    keep(first, "team", 0, 1, 2);
    for (long block = 0; block < 3; block++) {
      Path file =
          directory.resolve(
              "cache/team/" + KEY + "/" + block * BLOCK_BYTES + "-" + (block + 1) * BLOCK_BYTES);
      Files.setLastModifiedTime(file, FileTime.fromMillis(block * 1_000));
    }
    first.open("team", KEY, 0).orElseThrow().close();
    Path partial = Files.writeString(directory.resolve("cache/partial-1"), "half");

    BlockCache second = cacheOf(2);

    assertThat(blocksIn(second, "team")).containsExactly(0L, 2L);
    assertThat(partial).doesNotExist();
    try (FileChannel block = second.open("team", KEY, 2 * BLOCK_BYTES).orElseThrow()) {
      assertThat(Channels.newInputStream(block)).hasBinaryContent(contentOf(2));
    }
  }

  @Test
  void aNamespaceSeesOnlyItsOwnBlocks() throws IOException {
    BlockCache cache = cacheOf(3);
    keep(cache, "team", 0);
    keep(cache, "other", 1);

    assertThat(blocksIn(cache, "other")).containsExactly(1L);
    assertThat(cache.open("other", KEY, 0)).isEmpty();
    assertThatThrownBy(() -> cache.open("other", "../team/" + KEY, 0)).hasMessage("bad key");
  }

  private BlockCache cacheOf(long blocks) throws IOException {
    return new BlockCache(directory, blocks * BLOCK_BYTES);
  }

  private static void keep(BlockCache cache, String namespace, long... blocks) throws IOException {
    for (long block : blocks) {
      cache.keep(
          namespace,
          KEY,
          new ByteRange(block * BLOCK_BYTES, (block + 1) * BLOCK_BYTES),
          new ByteArrayInputStream(contentOf(block)));
    }
  }

  private static byte[] contentOf(long block) {
    byte[] content = new byte[BLOCK_BYTES];
    Arrays.fill(content, (byte) block);
    return content;
  }

  private static List<Long> blocksIn(BlockCache cache, String namespace) throws IOException {
    return cache.spans(namespace, KEY).stream()
        .map(span -> span.startBytes() / BLOCK_BYTES)
        .sorted()
        .toList();
  }
}
