package io.kubemapreduce.runtime.engine.input.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.input.row.Columns;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.input.source.NodeCaches;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.engine.planning.CacheHolders;
import io.kubemapreduce.runtime.engine.planning.SplitCutter;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.file.ByteRange;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import io.kubemapreduce.runtime.storage.S3Settings;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads columns from a stand-in for S3, from the nodes' caches, and from a node dataset. */
class RemoteFilesTest {
  private static final int ROWS = 30_000;

  private final Map<String, Map<String, Map<ByteRange, byte[]>>> blocksByNode = new HashMap<>();
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicInteger openRequests = new AtomicInteger();
  @TempDir private Path directory;
  private HttpServer s3;
  private Stores stores;
  private byte[] content;

  @BeforeEach
  void startS3() throws IOException {
    s3 = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    s3.createContext("/", this::serveRange);
    s3.start();
    S3Settings.Service service =
        new S3Settings.Service("http://127.0.0.1:" + s3.getAddress().getPort(), "us-east-1");
    Map<String, String> keys = Map.of("AWS_ACCESS_KEY_ID", "id", "AWS_SECRET_ACCESS_KEY", "key");
    stores = new Stores(new S3Settings(service, keys, Duration.ZERO));
  }

  @AfterEach
  void stopS3() {
    s3.stop(0);
  }

  @Test
  void aSecondJobRunsWhereItsColumnsAreCachedAndIsServedFromThere() throws Exception {
    write(10, ROWS);
    Columns two = Columns.of(List.of("c2", "c8"));
    List<Split> splits = splitsOf("s3://bucket/t.parquet", null, content.length / 5 + 1);
    List<String> nodes = List.of("a", "b", "c", "a", "b");
    Counters first = new Counters();
    for (int i = 0; i < splits.size(); i++) {
      count(splits.get(i), nodes.get(i), two, first);
    }

    List<Split> placed =
        CacheHolders.find(splits, stores.s3Endpoint(), new Node("a"), List.of("a", "b", "c"));
    assertThat(placed).map(Split::holders).isEqualTo(Lists.transform(nodes, List::of));
    requests.set(0);
    Counters second = new Counters();
    int rows = 0;
    for (Split split : placed) {
      rows += count(split, split.holders().get(0), two, second);
    }

    assertThat(rows).isEqualTo(ROWS);
    assertThat(first.get(EngineCounter.INPUT_BYTES_S3)).isBetween(16L * ROWS, 17L * ROWS);
    assertThat(second.get(EngineCounter.INPUT_BYTES_S3)).isZero();
    assertThat(requests).as("one check of the keys for each split").hasValue(splits.size());
  }

  @Test
  void aWideFileTakesFewRequestsAndOneAtATime() throws Exception {
    write(1_000, 10);
    Split split = splitsOf("node://tables/t.parquet", "a", content.length).get(0);

    assertThat(count(split, "a", Columns.ALL, new Counters())).isEqualTo(10);
    assertThat(requests).as("the footer's length, the footer, and the columns").hasValue(3);

    Columns apart = Columns.of(IntStream.range(0, 500).mapToObj(i -> "c" + 2 * i).toList());
    assertThat(count(split, "a", apart, new Counters())).isEqualTo(10);
    assertThat(openRequests).hasValue(0);
  }

  private void write(int columns, int rows) throws Exception {
    String query =
        IntStream.range(0, columns)
            .mapToObj(i -> "random() c" + i)
            .collect(Collectors.joining(", ", "SELECT ", " FROM range(" + rows + ")"));
    try (Connection duckDb = ParquetFixture.duckDb()) {
      content =
          Files.readAllBytes(
              ParquetFixture.write(duckDb, directory.resolve("t"), query, "ROW_GROUP_SIZE 10240"));
    }
  }

  private List<Split> splitsOf(String url, String holder, long splitBytes) {
    SplitCutter cutter = new SplitCutter();
    cutter.add(
        InputFile.of(new StoredFile(Location.parse(url), content.length, "v1"), holder),
        splitBytes);
    return cutter.splits();
  }

  private int count(Split split, String node, Columns wanted, Counters counters)
      throws IOException {
    InputOpener opener = new InputOpener(stores, new Node(node), counters);
    opener.useCachesOf(split.holders());
    InputFormat format = InputFormat.of(InputOptions.DEFAULT, InputFormat.PARQUET);
    int rows = 0;
    try (ParquetReader reader = new ParquetReader(split.chunks().get(0), opener, format, wanted)) {
      while (reader.next()) {
        rows++;
      }
    }
    return rows;
  }

  private void serveRange(HttpExchange exchange) throws IOException {
    requests.incrementAndGet();
    List<String> range =
        Splitter.onPattern("[=-]").splitToList(exchange.getRequestHeaders().getFirst("Range"));
    int start = Integer.parseInt(range.get(1));
    int length = Integer.parseInt(range.get(2)) + 1 - start;
    try (exchange) {
      exchange.getResponseHeaders().set("ETag", "v1");
      exchange.sendResponseHeaders(206, length);
      exchange.getResponseBody().write(content, start, length);
    }
  }

  private final class Node implements NodeFiles, NodeCaches {
    private final String name;

    Node(String name) {
      this.name = name;
    }

    @Override
    public List<StoredFile> find(String node, Location path) {
      throw new UnsupportedOperationException();
    }

    @Override
    public InputStream read(String node, StoredFile file, long start, long end) {
      requests.incrementAndGet();
      assertThat(openRequests.incrementAndGet()).isOne();
      return new ByteArrayInputStream(content, (int) start, (int) (end - start)) {
        @Override
        public void close() {
          openRequests.decrementAndGet();
        }
      };
    }

    @Override
    public Distance distanceTo(String node) {
      return node.equals(name) ? Distance.NODE : Distance.ZONE;
    }

    @Override
    public Optional<NodeCaches> caches() {
      return Optional.of(this);
    }

    @Override
    public Map<String, List<ByteRange>> spans(String node, List<String> keys) {
      Map<String, List<ByteRange>> spans = new HashMap<>();
      keys.forEach(key -> spans.put(key, List.copyOf(blocks(node, key).keySet())));
      spans.values().removeIf(List::isEmpty);
      return spans;
    }

    @Override
    public Optional<byte[]> findBlock(String node, String key, long offset) {
      return blocks(node, key).entrySet().stream()
          .filter(
              block -> block.getKey().startBytes() <= offset && offset < block.getKey().endBytes())
          .map(Map.Entry::getValue)
          .findFirst();
    }

    @Override
    public void keepBlock(String key, ByteRange span, byte[] stored) {
      blocks(name, key).put(span, stored);
    }

    @Override
    public String ownNode() {
      return name;
    }

    private Map<ByteRange, byte[]> blocks(String node, String key) {
      return blocksByNode
          .computeIfAbsent(node, first -> new HashMap<>())
          .computeIfAbsent(key, first -> new HashMap<>());
    }
  }
}
