package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.ParquetFixture.execute;
import static io.kubemapreduce.runtime.engine.input.parquet.ParquetFixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.input.row.Columns;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.file.BadRecordException;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.duckdb.DuckDBStruct;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that DuckDB writes give what DuckDB reads from them. */
class DuckDbTablesTest {
  private static final int ROWS = 4_500;
  private static final String TABLE =
      """
      CREATE MACRO maybe(x) AS CASE WHEN random() < 0.8 THEN x END;
      CREATE TYPE mood AS ENUM ('sad', 'fine');
      CREATE TABLE t AS SELECT
        i AS id,
        maybe(h %% 2 = 0) AS bool,
        maybe((h %% 256)::INT - 128)::TINYINT AS i8,
        maybe(h %% 65536)::USMALLINT AS u16,
        maybe((h >> 32)::BIGINT - 2147483648)::INT AS i32,
        maybe(h >> 32)::UINTEGER AS u32,
        maybe(h::HUGEINT - 9223372036854775808)::BIGINT AS i64,
        maybe(h) AS u64,
        maybe(random() - 0.5)::FLOAT AS f32,
        maybe(CASE i %% 50 WHEN 0 THEN 'nan'::DOUBLE WHEN 1 THEN '-inf'::DOUBLE ELSE 1 / random() END) AS f64,
        maybe(random() * 200 - 100)::DECIMAL(8, 3) AS d32,
        maybe(random() * -1e12)::DECIMAL(18, 4) AS d64,
        maybe(CASE i %% 2 WHEN 0 THEN '-' ELSE '' END || h || '.' || i)::DECIMAL(38, 10) AS d128,
        maybe('wörd ' || h %% 7) AS few,
        maybe(repeat(h::VARCHAR, (h %% 4)::INT)) AS many,
        maybe(unhex(md5(i::VARCHAR))) AS bytes,
        maybe(unhex(md5((i %% 3)::VARCHAR))) AS few_bytes,
        maybe(md5(i::VARCHAR)::UUID) AS uuid,
        maybe(CASE h %% 2 WHEN 0 THEN 'sad' ELSE 'fine' END)::mood AS mood,
        maybe(DATE '0001-01-01' + (h %% 3000000)::INT) AS day,
        maybe(TIME '00:00' + to_microseconds((h %% 86400000000)::BIGINT)) AS time,
        maybe(make_timestamp((h >> 10)::BIGINT - 9000000000000000)) AS micros,
        maybe(make_timestamp((h >> 12)::BIGINT))::TIMESTAMP_MS AS millis,
        maybe(make_timestamp_ns((h >> 2)::BIGINT)) AS nanos,
        maybe(to_timestamp(h %% 4000000000)) AS instant,
        NULL::INT AS nothing,
        maybe([maybe(x * i) FOR x IN range((h %% 5)::INT)]) AS list,
        maybe([maybe([maybe('s' || y) FOR y IN range(x)]) FOR x IN range((h %% 4)::INT)]) AS lists,
        maybe({a: maybe(i), b: maybe({c: maybe('c' || i), d: maybe([i, NULL])})}) AS struct,
        maybe([maybe({x: maybe(x), y: maybe([x])}) FOR x IN range((h %% 3)::INT)]) AS structs,
        maybe(map_from_entries([('k' || x, maybe({v: maybe(x)})) FOR x IN range((h %% 3)::INT)])) AS map
      FROM (SELECT range AS i, hash(range) AS h FROM range(%d))
      """
          .formatted(ROWS);

  private static Connection duckDb;
  @TempDir private Path directory;
  private final ParquetFixture reader = new ParquetFixture();

  @BeforeAll
  static void makeTable() throws SQLException {
    duckDb = ParquetFixture.duckDb();
    execute(duckDb, TABLE);
  }

  @AfterAll
  static void closeDatabase() throws SQLException {
    duckDb.close();
  }

  @ParameterizedTest
  @CsvSource({
    "uncompressed, v1, 100000000",
    "snappy, v2, 150000",
    "gzip, v1, 9973",
    "zstd, v2, 100000000",
    "brotli, v1, 300000",
    "lz4_raw, v2, 50000"
  })
  void everyTypeIsReadAtAnySplitSize(String codec, String version, long splitBytes)
      throws Exception {
    Path file =
        table(
            "FROM t",
            "COMPRESSION %s, PARQUET_VERSION %s, ROW_GROUP_SIZE 2048".formatted(codec, version));
    reader.splitBytes = splitBytes;

    List<Row> rows = reader.rows(file);

    assertThat(rows).hasSize(ROWS);
    try (Statement statement = duckDb.createStatement();
        ResultSet expected = statement.executeQuery("FROM '" + file + "'")) {
      for (Row row : rows) {
        assertThat(expected.next()).isTrue();
        assertThat(comparable(row)).isEqualTo(comparable(rowOf(expected)));
      }
    }
  }

  @Test
  void intervalsAndJsonKeepTheirParts() throws Exception {
    Path file = table("SELECT INTERVAL '14 months 3 days 1.5 seconds' AS i, '[1]'::JSON AS j");

    assertThat(reader.json(file))
        .containsExactly("{'i':{'months':14,'days':3,'millis':1500},'j':'[1]'}");
  }

  @Test
  void onlyWantedFieldsAreReadAndInTheJobsOrder() throws Exception {
    Path file =
        table("SELECT 1 AS a, {b: 2, c: {d: 3, e: 4}} AS s, MAP {'k': 5} AS m, [{x: 6}] AS l");

    reader.wanted = Columns.of(List.of("l", "a"));
    assertThat(reader.json(file)).containsExactly("{'l':[{'x':6}],'a':1}");
    reader.wanted = Columns.of(List.of("s.c.e", "m.k", "added"));
    assertThat(reader.json(file)).containsExactly("{'s':{'c':{'e':4}},'m':{'k':5}}");
    assertThat(reader.open(file).schema().orElseThrow())
        .containsExactly("a", "s", "s.b", "s.c", "s.c.d", "s.c.e", "m", "m.*", "l");
  }

  @Test
  void aFileWithNoneOfTheWantedColumnsStillHasItsRows() throws Exception {
    reader.wanted = Columns.of(List.of("added", "struct.added"));

    assertThat(reader.json(table("FROM t"))).hasSize(ROWS).containsOnly("{}");
  }

  @Test
  void twoOfTenColumnsCostLittleMoreThanTheirBytes() throws Exception {
    Path file =
        table(
            "SELECT hash(range) a, md5(range::VARCHAR) b, random() c, random() d, random() e,"
                + " {f: random(), g: random(), h: random()} s, random() i, random() j FROM range(60000)",
            "ROW_GROUP_SIZE 20000");
    reader.wanted = Columns.of(List.of("b", "s.g"));
    reader.splitBytes = 1 << 20;

    assertThat(reader.rows(file)).hasSize(60_000);

    try (Statement statement = duckDb.createStatement();
        ResultSet sum =
            statement.executeQuery(
                "SELECT sum(total_compressed_size) FROM parquet_metadata('%s') WHERE column_id IN (1, 6)"
                    .formatted(file))) {
      assertThat(sum.next()).isTrue();
      assertThat(reader.counters.get(EngineCounter.BYTES_READ))
          .isBetween(sum.getLong(1), sum.getLong(1) * 102 / 100);
    }
  }

  @Test
  void aSampleHasItsShareOfTheRows() throws Exception {
    Path file = table("SELECT hash(range) FROM range(10000)", "ROW_GROUP_SIZE 4096");

    for (int tenths : List.of(1, 6)) {
      reader.options = InputOptions.DEFAULT.sampling(Files.size(file) * tenths / 10);
      assertThat(reader.rows(file).size()).isBetween(1_000 * tenths - 200, 1_000 * tenths + 200);
    }
  }

  @Test
  void aRowThatIsTooLargeOrHasAnImpossibleValueIsPassedOver() throws Exception {
    Path file =
        table(
            """
            FROM (VALUES ('a', [1], TIME '01:00'), (repeat('b', 2000), [2], NULL),
              ('c', range(100), NULL), ('d', [4], TIME '24:00'), ('e', [5, 6], NULL)) v(s, l, t)
            """);
    ParquetReader rows = reader.limitRecordsTo(1_000).open(file);

    assertThat(rows.next()).isTrue();
    for (String fault :
        List.of(
            "row 2 .* larger than 1000",
            "row 3 .* larger than 1000",
            "row 4 .* column t, a time")) {
      assertThatThrownBy(rows::next)
          .isInstanceOf(BadRecordException.class)
          .hasMessageFindingMatch(fault);
    }
    assertThat(rows.next()).isTrue();
    assertThat(ParquetFixture.json(rows.row())).isEqualTo("{'s':'e','l':[5,6],'t':null}");
    assertThat(rows.next()).isFalse();
  }

  @Test
  void aTableOfNoRowsAndAFileOfNoBytesAreEmpty() throws Exception {
    assertThat(reader.rows(table("FROM t LIMIT 0"))).isEmpty();
    assertThat(reader.rows(Files.createFile(directory.resolve("empty")))).isEmpty();
  }

  private Path table(String query) throws SQLException {
    return table(query, "COMPRESSION snappy");
  }

  private Path table(String query, String options) throws SQLException {
    return write(duckDb, directory.resolve("t.parquet"), query, options);
  }

  private static Row rowOf(ResultSet result) throws SQLException {
    List<String> header = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      header.add(result.getMetaData().getColumnName(i));
      Object value = result.getObject(i);
      values.add(
          value instanceof java.sql.Timestamp
              ? result.getObject(i, LocalDateTime.class)
              : ours(value));
    }
    return new Row(header, values);
  }

  /** Returns the value that we should make of one of JDBC's. */
  private static Object ours(Object value) throws SQLException {
    if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
      return ((Number) value).longValue();
    }
    if (value instanceof BigInteger number) {
      return number.bitLength() < Long.SIZE ? (Object) number.longValue() : new BigDecimal(number);
    }
    if (value instanceof String || value instanceof UUID) {
      return Text.of(value.toString());
    }
    if (value instanceof Blob blob) {
      return blob.getBytes(1, (int) blob.length());
    }
    if (value instanceof Array array) {
      return allOurs(Arrays.asList((Object[]) array.getArray()));
    }
    if (value instanceof DuckDBStruct struct) {
      return new Row(List.copyOf(struct.getMap().keySet()), allOurs(struct.getMap().values()));
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        entries.put(ours(entry.getKey()), ours(entry.getValue()));
      }
      return entries;
    }
    return value instanceof OffsetDateTime time ? time.toInstant() : value;
  }

  private static List<Object> allOurs(Collection<?> values) throws SQLException {
    List<Object> converted = new ArrayList<>();
    for (Object value : values) {
      converted.add(ours(value));
    }
    return converted;
  }

  private static Row comparable(Row row) {
    return new Row(
        row.header(),
        row.values().stream()
            .map(value -> value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : (Object) value)
            .toList());
  }
}
