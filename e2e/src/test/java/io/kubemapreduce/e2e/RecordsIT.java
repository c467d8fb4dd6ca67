package io.kubemapreduce.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.LocalityCounts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Formats with named fields, read by the image's libraries from S3, caches and nodes. */
@ExtendWith(TestbedExtension.class)
class RecordsIT {
  private static final String TRIPS =
      "SELECT ['east', 'west'][1 + i % 2] AS origin, md5(i::VARCHAR) AS rider, i AS cents"
          + " FROM range(200000) numbers(i)";

  /** The sums of the even numbers, and of the odd ones. */
  private static final List<String> FARES = List.of("east\t9999900000", "west\t10000000000");

  private static final String SUM = "streaming: {mapper: cat, aggregate: sum}\n";
  private static final String COPY = Specs.CAT + "reduce: {partitions: 0}\n";

  private final Testbed testbed;
  private final Bucket bucket;
  private final DuckDb duckDb;

  RecordsIT(Testbed testbed, @TempDir Path directory) throws Exception {
    this.testbed = testbed;
    bucket = testbed.bucket("records");
    duckDb = new DuckDb(directory);
  }

  @Test
  void aSecondJobReadsItsParquetColumnsFromTheCache() throws Exception {
    bucket.put("trips.parquet", duckDb.toParquet(TRIPS));
    String spec =
        SUM
            + """
        input: {paths: ['s3://records/trips.parquet'], format: parquet, columns: [origin, cents], cache: true}
        map: {podTemplate: {spec: {nodeSelector: {kubernetes.io/hostname: %s}}}}
        """
                .formatted(testbed.agents().get(0).getSpec().getNodeName());

    JobStatus cold = run("cold", spec);
    JobStatus warm = run("warm", spec);

    assertThat(bucket.outputLines("cold")).isEqualTo(FARES);
    assertThat(bucket.outputLines("warm")).isEqualTo(FARES);
    assertThat(cold.counters().get("INPUT_BYTES_S3")).isPositive();
    assertThat(warm.counters().getOrDefault("INPUT_BYTES_S3", 0L)).isZero();
    assertThat(warm.counters().get("INPUT_BYTES_NODE_LOCAL")).isPositive();
  }

  @Test
  @Tag(TestbedExtension.SEVERAL_NODES)
  void readsOnlySomeColumnsOfParquetOnANode() throws Exception {
    byte[] trips = duckDb.toParquet(TRIPS);
    testbed.onNode(
        "node-2",
        "base64 -d >/mnt/data/local/records.parquet",
        Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(trips));

    JobStatus status =
        run(
            "node",
            """
            input: {paths: ['node://local/records.parquet'], splitSize: 4Mi}
            java: {class: io.kubemapreduce.examples.Fares}
            """);

    assertThat(bucket.outputLines("node")).isEqualTo(FARES);
    assertThat(status.maps().total()).isGreaterThan(1);
    assertThat(status.locality()).isEqualTo(new LocalityCounts(status.maps().total(), 0, 0));
    assertThat(status.counters().get("INPUT_BYTES_NODE_LOCAL")).isBetween(1L, trips.length / 4L);
  }

  @Test
  void readsAvro() throws Exception {
    Schema schema =
        SchemaBuilder.record("Trip")
            .fields()
            .requiredString("origin")
            .requiredLong("cents")
            .endRecord();
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.setCodec(CodecFactory.zstandardCodec(3)).create(schema, file);
      writer.append(
          new GenericRecordBuilder(schema).set("origin", "east").set("cents", 250L).build());
    }
    bucket.put("trips.avro", file.toByteArray());

    run("avro", COPY + "input: {paths: ['s3://records/trips.avro'], format: avro}\n");

    assertThat(bucket.outputLines("avro")).containsExactly("{\"origin\":\"east\",\"cents\":250}");
  }

  @Test
  void readsWarc() throws Exception {
    String response = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\nthe ferry";
    String record =
        """
        WARC/1.1
        WARC-Type: response
        WARC-Record-ID: <urn:uuid:00000000-0000-0000-0000-000000000001>
        WARC-Date: 2025-03-03T10:00:00Z
        WARC-Target-URI: http://example.org/
        Content-Type: application/http; msgtype=response
        Content-Length: %d

        """
                .formatted(response.length())
                .replace("\n", "\r\n")
            + response
            + "\r\n\r\n";
    bucket.put("crawl.warc.gz", gzip(record));

    run(
        "warc",
        COPY
            + "input: {paths: ['s3://records/crawl.warc.gz'], format: warc, columns: [uri, http.status, text]}\n");

    assertThat(bucket.outputLines("warc")).containsExactly("http://example.org/\t200\tthe ferry");
  }

  @Test
  void listsTheJsonLinesAndTheFileThatItSkipped() throws Exception {
    String good = "{\"origin\": \"east\", \"cents\": 250}\n";
    bucket.put("lines/a.jsonl", good + "{\"origin\": \"we\n" + good);
    bucket.put("lines/b.jsonl", "not JSON\n" + good);
    byte[] whole = gzip(good.repeat(1000));
    bucket.put("lines/cut.jsonl.gz", Arrays.copyOf(whole, whole.length - 20));

    JobStatus status =
        run(
            "skip",
            SUM
                + """
        input:
          paths: ['s3://records/lines']
          format: jsonLines
          columns: [origin, cents]
          skip: {records: 2, files: 1}
        """);

    assertThat(bucket.outputLines("skip")).containsExactly("east\t750");
    assertThat(status.counters())
        .containsEntry("SKIPPED_RECORDS", 2L)
        .containsEntry("SKIPPED_FILES", 1L);
    List<JsonNode> skipped = new ArrayList<>();
    for (String list : bucket.keys("skip/_bad/")) {
      for (String line : bucket.read(list).lines().toList()) {
        skipped.add(new ObjectMapper().readTree(line));
      }
    }
    assertThat(skipped)
        .allSatisfy(entry -> assertThat(entry.path("cause").asText()).isNotBlank())
        .extracting(
            entry -> entry.path("file").textValue(),
            entry -> entry.path("place").textValue(),
            entry -> entry.path("record").textValue())
        .containsExactlyInAnyOrder(
            tuple("s3://records/lines/a.jsonl", "byte " + good.length(), "{\"origin\": \"we"),
            tuple("s3://records/lines/b.jsonl", "byte 0", "not JSON"),
            tuple("s3://records/lines/cut.jsonl.gz", null, null));
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(file)) {
      out.write(text.getBytes(UTF_8));
    }
    return file.toByteArray();
  }

  /** Runs a job whose output is the bucket's folder of that name. */
  private JobStatus run(String name, String spec) {
    String output = "output: {path: 's3://records/%s'}\n".formatted(name);
    return testbed.apply("records-" + name, Testbed.STORAGE + spec + output).awaitSuccess();
  }
}
