package io.kubemapreduce.runtime.engine.input;

import static io.kubemapreduce.runtime.engine.input.RowScan.columns;
import static io.kubemapreduce.runtime.engine.input.WarcFiles.chunked;
import static io.kubemapreduce.runtime.engine.input.WarcFiles.deflate;
import static io.kubemapreduce.runtime.engine.input.WarcFiles.gzip;
import static io.kubemapreduce.runtime.engine.input.WarcFiles.http;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import com.sun.management.ThreadMXBean;
import io.kubemapreduce.runtime.engine.input.row.Columns;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.InputFile;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damages files at random. {@code -Dfuzz.rounds} makes a longer run. */
class AvroWarcFuzzTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 2000);
  private static final Map<String, Integer> OPTIONS = Map.of("maxRecordBytes", 1 << 20);
  private static final long MAX_ALLOCATED_BYTES = 128 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final String SCHEMA =
      AvroFiles.record(
          "R",
          "s 'string'",
          "nulls {'type':'array','items':'null'}",
          "m {'type':'map','values':{'type':'array','items':['double','boolean']}}",
          "d {'type':'bytes','logicalType':'decimal','precision':9,'scale':2}",
          "t {'type':'int','logicalType':'time-millis'}",
          "at {'type':'long','logicalType':'local-timestamp-millis'}",
          "e {'type':'enum','name':'E','symbols':['A','B']}",
          "next ['null','R']");

  @TempDir Path directory;

  private interface Round {
    void run(Random random) throws IOException;
  }

  @Test
  void avroIsReadOrClearlyRefused() throws IOException {
    Schema schema = AvroFiles.schema(SCHEMA);
    List<Object> records = List.of(datum(schema, 0), datum(schema, 3), datum(schema, 1));
    List<byte[]> files = new ArrayList<>();
    for (String codec : AvroFiles.CODECS) {
      files.add(AvroFiles.written(schema, codec, 64, records));
    }
    byte[] data = AvroFiles.encoded("s", 2, 0, -1, 6, "k", 1, 1, 0, 0, 0, "d", 5, 6, 1, 0);
    fuzz(
        random -> {
          byte[] bytes =
              switch (random.nextInt(3)) {
                case 0 -> mutate(files.get(random.nextInt(files.size())), random);
                // Sound framing lets the damage reach what is inside.
                case 1 -> AvroFiles.oneBlock(SCHEMA, 2, mutate(Bytes.concat(data, data), random));
                default -> AvroFiles.oneBlock(mutate(SCHEMA, random), 1, data);
              };
          InputFile file = new InputFixture(directory).write("fuzz.avro", bytes);
          Columns wanted = random.nextBoolean() ? Columns.ALL : columns("e", "next.s");
          RowScan.avro(file, 200 + random.nextInt(2000), wanted, OPTIONS);
        });
  }

  @Test
  void warcIsReadOrClearlyRefused() throws IOException {
    String page = "<p>a page</p>".repeat(9);
    List<String> messages =
        List.of(
            http("Content-Encoding: gzip\r\nTransfer-Encoding: chunked", chunked(gzip(page))),
            http("Content-Encoding: deflate", deflate(page, true)),
            http("Content-Encoding: br", "\13\2\200hello\3"),
            http("Content-Encoding: zstd", "(\265/\375\0X)\0\0hello"));
    String headers = "WARC-Date: 2024-05-18T01:58:10Z\r\nWARC-Target-URI: <http://a/>\r\n";
    fuzz(
        random -> {
          String message = messages.get(random.nextInt(messages.size()));
          String more = headers + (random.nextBoolean() ? "WARC-Truncated: time\r\n" : "");
          String sound = WarcFiles.response(more, message) + WarcFiles.record(more, page);
          int kind = random.nextInt(3);
          String content =
              switch (kind) {
                case 0 -> mutate(gzip(sound), random);
                case 1 -> mutate(sound, random);
                default -> WarcFiles.response(more, mutate(message, random));
              };
          InputFile file =
              new InputFixture(directory).write(kind == 0 ? "fuzz.warc.gz" : "fuzz.warc", content);
          RowScan.warc(file, random.nextInt(4) > 0 ? Columns.ALL : columns("uri"), OPTIONS).json();
        });
  }

  private static void fuzz(Round round) {
    int refusals = 0;
    for (int seed = 0; seed < ROUNDS; seed++) {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      try {
        // Neighbouring seeds would start with like numbers.
        round.run(new Random(seed * 0x9E3779B97F4A7C15L));
      } catch (FatalException e) {
        assertThat(e.getMessage()).as("seed %d", seed).contains("/fuzz.").endsWith(".");
        refusals++;
      } catch (IOException | RuntimeException | VirtualMachineError e) {
        throw new AssertionError("seed " + seed, e);
      }
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
          .as("bytes allocated for seed %d", seed)
          .isLessThan(MAX_ALLOCATED_BYTES);
    }
    assertThat(refusals).isBetween(ROUNDS / 4, ROUNDS - ROUNDS / 50);
  }

  private static GenericData.Record datum(Schema schema, int depth) {
    GenericData.Record record = new GenericData.Record(schema);
    record.put("s", "text " + depth);
    record.put("nulls", Arrays.asList(null, null));
    record.put("m", Map.of("k", List.of(1.5, true)));
    record.put("d", ByteBuffer.wrap(new byte[] {1, 2}));
    record.put("t", 1000);
    record.put("at", 1L << 40);
    record.put("e", new GenericData.EnumSymbol(schema.getField("e").schema(), "B"));
    record.put("next", depth == 0 ? null : datum(schema, depth - 1));
    return record;
  }

  private static String mutate(String sound, Random random) throws IOException {
    return new String(mutate(sound.getBytes(ISO_8859_1), random), ISO_8859_1);
  }

  /** Replaces a few short stretches with noise, a large number, or another stretch. */
  private static byte[] mutate(byte[] sound, Random random) throws IOException {
    byte[] bytes = sound;
    for (int left = 1 + random.nextInt(3); left > 0 && bytes.length > 0; left--) {
      int start = random.nextInt(bytes.length);
      int other = random.nextInt(bytes.length);
      byte[] patch =
          switch (random.nextInt(6)) {
            case 0 -> new byte[0];
            case 1 -> AvroFiles.encoded(random.nextLong() >> random.nextInt(64));
            case 2 -> Long.toString(random.nextLong() >> random.nextInt(64)).getBytes(ISO_8859_1);
            case 3 -> Arrays.copyOfRange(bytes, other, other + random.nextInt(20));
            default -> new byte[] {(byte) (bytes[start] ^ (1 << random.nextInt(8)))};
          };
      int replaced = random.nextBoolean() ? patch.length : random.nextInt(3);
      int end = random.nextInt(20) == 0 ? bytes.length : Math.min(bytes.length, start + replaced);
      bytes =
          Bytes.concat(
              Arrays.copyOf(bytes, start), patch, Arrays.copyOfRange(bytes, end, bytes.length));
    }
    return bytes;
  }
}
