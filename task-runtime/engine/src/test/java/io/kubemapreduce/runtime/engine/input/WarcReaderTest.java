package io.kubemapreduce.runtime.engine.input;

import static io.kubemapreduce.runtime.engine.input.InputFixture.text;
import static io.kubemapreduce.runtime.engine.input.RowScan.columns;
import static io.kubemapreduce.runtime.engine.input.WarcFiles.chunked;
import static io.kubemapreduce.runtime.engine.input.WarcFiles.deflate;
import static io.kubemapreduce.runtime.engine.input.WarcFiles.gzip;
import static io.kubemapreduce.runtime.engine.input.WarcFiles.http;
import static io.kubemapreduce.runtime.engine.input.WarcFiles.record;
import static io.kubemapreduce.runtime.engine.input.WarcFiles.response;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.runtime.engine.input.row.Columns;
import io.kubemapreduce.runtime.model.file.DamagedFileException;
import io.kubemapreduce.runtime.model.file.InputFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.netpreserve.jwarc.HttpRequest;
import org.netpreserve.jwarc.HttpResponse;
import org.netpreserve.jwarc.MediaType;
import org.netpreserve.jwarc.WarcCompression;
import org.netpreserve.jwarc.WarcConversion;
import org.netpreserve.jwarc.WarcRequest;
import org.netpreserve.jwarc.WarcResponse;
import org.netpreserve.jwarc.WarcWriter;

class WarcReaderTest {
  private static final String PAGE = IntStream.range(0, 300).boxed().toList().toString();
  private static final String TRUNCATED = "WARC-Truncated: length\r\n";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"NONE, in.warc", "GZIP, in.warc.gz", "GZIP, in"})
  void readsWhatJwarcWrites(WarcCompression compression, String name) throws IOException {
    URI uri = URI.create("http://example.org/a");
    Instant date = Instant.parse("2024-05-18T01:58:10Z");
    byte[] image = {(byte) 0x89, 'P', 0, '\r', '\n', '\r', '\n', (byte) 0xFF};
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (WarcWriter writer = new WarcWriter(Channels.newChannel(out), compression)) {
      HttpRequest get =
          new HttpRequest.Builder("GET", "/a").addHeader("Host", "example.org").build();
      writer.write(new WarcRequest.Builder(uri).body(get).build());
      HttpResponse found =
          new HttpResponse.Builder(404, "Gone").body(MediaType.parse("image/png"), image).build();
      writer.write(
          new WarcResponse.Builder(uri).recordId(new UUID(0, 1)).date(date).body(found).build());
      writer.write(
          new WarcConversion.Builder().body(MediaType.PLAIN_TEXT, "né\n".getBytes(UTF_8)).build());
    }
    InputFile file = new InputFixture(directory).write(name, out.toByteArray());

    List<Row> rows = RowScan.warc(file, Columns.ALL, Map.of()).rows();

    assertThat(rows)
        .map(row -> row.getString("type"))
        .containsExactly("request", "response", "conversion");
    assertThat(rows.get(0).isNull("http.status")).isTrue();
    assertThat(rows.get(0).getString("http.headers.host")).isEqualTo("example.org");
    Row response = rows.get(1);
    assertThat(response.header())
        .containsExactly(
            "type", "id", "uri", "date", "contentType", "headers", "http", "payload", "text");
    assertThat(response.getString("id")).isEqualTo("<urn:uuid:" + new UUID(0, 1) + ">");
    assertThat(response.getString("uri")).isEqualTo(uri.toString());
    assertThat(response.value("date")).isEqualTo(date);
    assertThat(response.getString("contentType")).startsWith("application/http");
    assertThat(response.value("http.status")).isEqualTo(404L);
    assertThat(response.getString("http.contentType")).isEqualTo("image/png");
    assertThat(response.getBytes("payload")).isEqualTo(image);
    assertThat(response.isNull("text")).isTrue();
    assertThat(rows.get(2).isNull("http")).isTrue();
    assertThat(rows.get(2).getString("text")).isEqualTo("né\n");
  }

  @Test
  void keepsEveryByteAndEveryRepeatOfAHeader() throws IOException {
    RowScan scan =
        scan(
            response(
                "WARC-Target-URI: <http://a/\351\303\251>\r\n",
                http("Set-Cookie: a, b\r\nSET-COOKIE: c\r\nX: \377 \r\n\tfolded", "")));
    Row row = scan.only();

    assertThat(row.get("uri")).isEqualTo(text("http://a/\351\303\251"));
    assertThat(row.get("http.headers.x")).isEqualTo(text("\377 folded"));
    assertThat(scan.json().get(0)).contains("{'set-cookie':'a, b\\nc','x':'/yBmb2xkZWQ='}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"headers.WARC-Type", "headers.warc-type", "headers.Warc-Type"})
  void findsAHeaderInAnyCase(String column) throws IOException {
    RowScan scan = RowScan.warc(file(response("", "")), columns(column), Map.of());

    assertThat(Columns.isIn(scan.schema(), column)).isTrue();
    assertThat(scan.only().getString(column)).isEqualTo("response");
  }

  @Test
  void givesAScriptItsColumns() throws IOException {
    List<String> columns = List.of("type", "http.status", "http.headers.Server", "text");
    InputFile file = file(response("", http("server: s", "a\tb")) + record("", "c"));

    assertThat(
            InputFixture.lines(
                InputFixture.spec(Map.of("format", "warc", "columns", columns)), 10, file))
        .containsExactly("response\t200\ts\ta\\tb", "\t\t\tc");
  }

  @ParameterizedTest
  @CsvSource({
    "2024-05-18T01:58:10.123456789Z, 2024-05-18T01:58:10.123456789Z",
    "2024-05-18T01:58+02:00, 2024-05-17T23:58:00Z",
    "2024-05, 2024-05-01T00:00:00Z",
    "2024-02-30T00:00:00Z,",
    "yesterday,"
  })
  void readsADateOfAnyPrecision(String written, Instant expected) throws IOException {
    Row row = scan(record("WARC-Date: " + written + "\r\n", "")).only();

    assertThat(row.value("date")).isEqualTo(expected);
    assertThat(row.getString("headers.warc-date")).isEqualTo(written);
  }

  @Test
  void undoesChunkingAndCompression() throws IOException {
    String zstd = new String(Zstd.compress(PAGE.getBytes(UTF_8)), ISO_8859_1);
    assertThat(
            List.of(
                payload("", "Transfer-Encoding: Chunked", chunked(PAGE)),
                payload("", "Content-Encoding: x-gzip", gzip(PAGE)),
                payload("", "Content-Encoding: deflate", deflate(PAGE, false)),
                payload("", "Content-Encoding: deflate", deflate(PAGE, true)),
                payload("", "Content-Encoding: zstd", zstd),
                payload(
                    "",
                    "Content-Encoding: deflate, gzip\r\nTransfer-Encoding: chunked",
                    chunked(gzip(deflate(PAGE, false)))),
                payload("", "Content-Encoding: gzip\r\nTransfer-Encoding: chunked", gzip(PAGE))))
        .containsOnly(PAGE);
    assertThat(payload("", "Content-Encoding: br", "\13\2\200hello\3")).isEqualTo("hello");
  }

  @ParameterizedTest
  @ValueSource(strings = {"chunked", "gzip", "deflate", "br", "zstd", "unheard-of"})
  void leavesABodyThatIsNotWhatItsHeadersSay(String coding) throws IOException {
    for (String body :
        List.of(
            "",
            PAGE,
            "cafe\r\nis a word",
            "0\r\n\r\nand more",
            chunked(PAGE).substring(0, 100),
            gzip(PAGE).substring(0, 100),
            gzip(PAGE) + "more",
            deflate(PAGE, true) + "more")) {
      assertThat(payload("", "Transfer-Encoding: " + coding + "\r\nContent-Length: 1", body))
          .isEqualTo(body);
    }
  }

  @Test
  void decodesWhatThereIsOfABodyThatTheCrawlerCut() throws IOException {
    String both = "Content-Encoding: gzip\r\nTransfer-Encoding: chunked";
    String start = payload(TRUNCATED, both, chunked(gzip(PAGE)).substring(0, 400));

    assertThat(start).hasSizeGreaterThan(500);
    assertThat(PAGE).startsWith(start);
    assertThat(payload(TRUNCATED, both, PAGE)).isEqualTo(PAGE);
    assertThat(payload(TRUNCATED, both, "3\r\nabc\r\n5\r\nde")).isEqualTo("abcde");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "<html>no head\r\n\r\nat all",
        "HTTP/1.1 200 OK\r\nCut: he",
        "HTTP/1.1 200 OK\r\nN\344me: x\r\n\r\nbody"
      })
  void givesTheWholeBlockIfItIsNotHttp(String block) throws IOException {
    Row row = scan(response("", block)).only();

    assertThat(row.isNull("http")).isTrue();
    assertThat(row.getBytes("payload")).isEqualTo(block.getBytes(ISO_8859_1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HTTP/1.0 200\nA: b\n\nbody",
        "HTTP/2 200\r\nA: b\r\n\r\nbody",
        "HTTP/1.1 200 OK\r\nA : b\r\n\r\nbody"
      })
  void readsTheHttpOfCarelessServers(String block) throws IOException {
    Row row = scan(response("", block)).only();

    assertThat(row.value("http.status")).isEqualTo(200L);
    assertThat(row.getString("http.headers.a")).isEqualTo("b");
    assertThat(row.getString("text")).isEqualTo("body");
  }

  @Test
  void refusesALargePayloadOnlyIfItIsWanted() throws IOException {
    InputFile file =
        file(
            record("", "x".repeat(101))
                + response("", http("Content-Encoding: gzip", gzip("x".repeat(101))))
                + response("", http("A: b", "x".repeat(100))));
    Map<String, Integer> limit = Map.of("maxRecordBytes", 100);

    RowScan scan = RowScan.warc(file, columns("text"), limit);
    assertThat(scan.rows()).map(row -> row.getString("text")).containsExactly("x".repeat(100));
    assertThat(scan.faults()).hasSize(2).allMatch(fault -> fault.contains("more than 100 bytes"));
    assertThat(RowScan.warc(file, columns("http.status"), limit).rows()).hasSize(3);
  }

  @Test
  void takesEveryCutForDamageExceptOneBetweenRecords() throws IOException {
    String one = response("", http("A: b", "body"));
    for (String name : List.of("in.warc", "in.warc.gz")) {
      String part = name.endsWith(".gz") ? gzip(one) : one;
      for (int length = 1; length < 2 * part.length(); length++) {
        InputFile file =
            new InputFixture(directory).write(name, (part + part).substring(0, length));
        for (Columns wanted : List.of(Columns.ALL, columns("type"))) {
          if (length != part.length()) {
            assertThatThrownBy(() -> RowScan.warc(file, wanted, Map.of()))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContaining(name);
          }
        }
      }
    }
  }

  @Test
  void refusesWrongLengthsAndOtherFormats() {
    String one = record("", "body");
    assertDamaged("<html>", "is not a WARC file");
    assertDamaged(one + one.replace(": 4", ": 3"), "at byte " + one.length() + " is not followed");
    assertDamaged(one.replace(": 4", ": 9") + one, "is not followed by a record");
    assertDamaged(one.replace(": 4", ": " + Long.MAX_VALUE), "past the end of the file");
    assertDamaged(one.replace(": 4", ": -4"), "no valid Content-Length");
    assertDamaged(record("Content-Length: 5\r\n", "body"), "no valid Content-Length");
    assertDamaged(record("A: " + "a".repeat(1 << 20) + "\r\n", ""), "within 1048576 bytes");
  }

  @Test
  void acceptsOtherLineEndsAndAnEmptyFile() throws IOException {
    String one = record("", "body");
    assertThat(scan(one.replace("\r", "") + one + "\r\n" + one.strip() + "\r\n" + one).rows())
        .map(row -> row.getString("text"))
        .containsExactly("body", "body", "body", "body");
    assertThat(scan("").rows()).isEmpty();
  }

  @Test
  void readsOnlyTheRecordsThatStartInASample() throws IOException {
    String one = record("", "body");
    Map<String, Integer> sample = Map.of("sampleBytes", one.length() + 1);

    assertThat(RowScan.warc(file(one.repeat(3)), Columns.ALL, sample).places())
        .containsExactly("byte 0", "byte " + one.length());
  }

  private String payload(String warcHeaders, String httpHeaders, String body) throws IOException {
    Row row = scan(response(warcHeaders, http(httpHeaders, body))).only();
    return new String(row.getBytes("payload"), ISO_8859_1);
  }

  private void assertDamaged(String content, String words) {
    assertThatThrownBy(() -> scan(content))
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContainingAll("in.warc", words);
  }

  private RowScan scan(String content) throws IOException {
    return RowScan.warc(file(content), Columns.ALL, Map.of());
  }

  private InputFile file(String content) throws IOException {
    return new InputFixture(directory).write("in.warc", content);
  }
}
