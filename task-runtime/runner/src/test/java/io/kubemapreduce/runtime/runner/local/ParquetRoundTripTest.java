package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static io.kubemapreduce.runtime.runner.local.Sql.OUTPUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded tables that DuckDB writes must be the same to it after a job. */
class ParquetRoundTripTest {
  private static final int ROWS = 3_000;
  private static final String NAMES = "id, s, l, d, b, day, t, small, large, k";
  private static final String TYPED_OUTPUT =
      """
      output:
        format: parquet
        partitionBy: [k]
        columns: [{name: id, type: long}, {name: s}, {name: l, type: long}, {name: d, type: double},
          {name: b, type: boolean}, {name: day, type: date}, {name: t, type: timestamp},
          {name: small, type: "decimal(9,3)"}, {name: large, type: "decimal(38,18)"}, {name: k}]
      reduce: {partitions: 3}
      """;

  /** {@code r} gives 64 random bits, and {@code sometimes} is null now and then. */
  private static final String TABLE =
      """
      CREATE MACRO r(i, n) AS hash(i * 1000003 + n * 7919 + SEED)::HUGEINT;
      CREATE MACRO sometimes(i, n, x) AS CASE WHEN r(i, n + 50) % 7 > 0 THEN x END;
      CREATE MACRO word(i, n) AS
        list_reduce([['', 'a', chr(9), chr(10), chr(13), '\\', '\\n', '"', 'é', '😀', ' ', chr(0)][(r(i, n + j) % 12)::INT + 1]
          FOR j IN range(100, 104)], lambda a, b: a || b);
      COPY (SELECT i AS id,
        sometimes(i, 1, word(i, 1)) AS s,
        sometimes(i, 2, (r(i, 2) - 9223372036854775808)::BIGINT) AS l,
        sometimes(i, 3, CASE i % 50 WHEN 0 THEN 'nan'::DOUBLE WHEN 1 THEN '-inf'::DOUBLE
          ELSE (r(i, 3)::DOUBLE - 9e18) * pow(10, (r(i, 4) % 80)::INT - 50) END) AS d,
        sometimes(i, 5, r(i, 5) % 2 = 0) AS b,
        sometimes(i, 6, DATE '0001-01-01' + (r(i, 6) % 3000000)::INT) AS day,
        sometimes(i, 7, make_timestamp((r(i, 7) % 8000000000000000 - 4000000000000000)::BIGINT)::TIMESTAMPTZ) AS t,
        sometimes(i, 8, ((r(i, 8) % 1999999 - 999999) || '.' || r(i, 9) % 1000)::DECIMAL(9,3)) AS small,
        sometimes(i, 10, ((r(i, 10) - 9223372036854775808) || '.' || r(i, 11) % 1000000000000000000)::DECIMAL(38,18)) AS large,
        sometimes(i, 12, ['a/b', 'é 100%', 'x=y', '..'][(r(i, 12) % 4)::INT + 1]) AS k,
        sometimes(i, 13, [sometimes(i, 14 + j, {'name': word(i, j), 'at': make_timestamp((r(i, j) % 1000000000000000)::BIGINT)})
          FOR j IN range(i % 4)]) AS stops,
        sometimes(i, 20, MAP {'z': [i, NULL], 'a': []}) AS delays
        FROM range(ROWS) rows(i)) TO 'DIR/in/table.parquet' (ROW_GROUP_SIZE 2048)
      """;

  @TempDir private Path directory;
  private JobRunner jobs;
  private Sql sql;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void throughJson(int seed) throws Exception {
    writeTable(seed);

    jobs.output(script("cat", "prints: json") + "input: {format: parquet}\n" + TYPED_OUTPUT);

    assertSame(NAMES, NAMES);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4})
  void throughFields(int seed) throws Exception {
    writeTable(seed);

    jobs.output(
        script("cat") + "input: {format: parquet, columns: [" + NAMES + "]}\n" + TYPED_OUTPUT);

    // A field cannot tell a null string from an empty one.
    assertSame(NAMES.replace(" s,", " coalesce(s, ''),"), NAMES);
  }

  record Stop(String name, LocalDateTime at) {}

  record Whole(
      long id,
      Optional<String> s,
      Optional<Long> l,
      Optional<Double> d,
      Optional<Boolean> b,
      Optional<LocalDate> day,
      Optional<Instant> t,
      Optional<BigDecimal> large,
      Optional<String> k,
      Optional<List<Optional<Stop>>> stops,
      Optional<Map<String, List<Optional<Long>>>> delays) {}

  static final class Copy implements Job {
    @Override
    public Pipeline<Long, Nothing> define(TaskContext context) {
      return Input.parquet(Whole.class)
          .map(
              Codecs.LONG,
              Codecs.NOTHING,
              (row, whole, out) -> context.output("copy").write(whole));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 6})
  void throughAJavaRecord(int seed) throws Exception {
    writeTable(seed);

    jobs.output(JobRunner.java(Copy.class) + "output: {format: parquet, partitionBy: [k]}");

    String names = NAMES.replace("small", "stops, delays");
    assertSame(names, names);
  }

  private void writeTable(int seed) throws Exception {
    jobs = new JobRunner(directory);
    sql = new Sql(directory);
    Files.createDirectory(directory.resolve("in"));
    sql.execute(TABLE.replace("SEED", seed * 1_000_000_007L + "").replace("ROWS", ROWS + ""));
  }

  private void assertSame(String before, String after) throws Exception {
    assertThat(sql.query("SELECT " + after + " FROM " + OUTPUT + " ORDER BY id"))
        .hasSize(ROWS)
        .isEqualTo(sql.query("SELECT " + before + " FROM 'DIR/in/table.parquet' ORDER BY id"));
  }
}
