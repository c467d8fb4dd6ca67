package io.kubemapreduce.runtime.engine.input.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Row;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.fields.FieldText;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.input.row.Columns;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.engine.planning.SplitCutter;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import io.kubemapreduce.runtime.storage.S3Settings;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads files as the tasks of a job do, and has DuckDB write them. */
final class ParquetFixture {
  private static final Stores STORES =
      new Stores(new S3Settings(new S3Settings.Service(null, null), Map.of(), Duration.ZERO));

  final Counters counters = new Counters();
  InputOptions options = InputOptions.DEFAULT;
  Columns wanted = Columns.ALL;
  long splitBytes = Long.MAX_VALUE;

  /** Takes nothing from the network, and gives the same random numbers each time. */
  static Connection duckDb() throws SQLException {
    Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
    execute(
        duckDb, "SET autoinstall_known_extensions = false; SET threads = 1; SELECT setseed(0.14)");
    return duckDb;
  }

  static void execute(Connection duckDb, String sql) throws SQLException {
    try (Statement statement = duckDb.createStatement()) {
      statement.execute(sql);
    }
  }

  static Path write(Connection duckDb, Path file, String query, String options)
      throws SQLException {
    execute(duckDb, "COPY (%s) TO '%s' (FORMAT parquet, %s)".formatted(query, file, options));
    return file;
  }

  ParquetFixture limitRecordsTo(long bytes) {
    options = Json.with(options, "maxRecordBytes", bytes);
    return this;
  }

  ParquetReader open(Path path) throws IOException {
    InputFile file = find(path);
    return open(new Chunk(file, 0, file.size()));
  }

  /** Reads every split, and requires that the keys count the rows. */
  List<Row> rows(Path path) throws IOException {
    SplitCutter cutter = new SplitCutter();
    cutter.add(find(path), splitBytes);
    List<Row> rows = new ArrayList<>();
    for (Split split : cutter.splits()) {
      for (Chunk chunk : split.chunks()) {
        try (ParquetReader reader = open(chunk)) {
          while (reader.next()) {
            assertThat(reader.key()).isEqualTo(rows.size());
            rows.add(reader.row());
          }
        }
      }
    }
    return rows;
  }

  /** Returns the rows as JSON, with ' for ". */
  List<String> json(Path path) throws IOException {
    return rows(path).stream().map(ParquetFixture::json).toList();
  }

  static String json(Row row) {
    return FieldText.of(row).toString().replace('"', '\'');
  }

  private ParquetReader open(Chunk chunk) throws IOException {
    return new ParquetReader(
        chunk,
        new InputOpener(STORES, NodeFiles.NONE, counters),
        InputFormat.of(options, InputFormat.PARQUET),
        wanted);
  }

  private static InputFile find(Path path) throws IOException {
    Location location = Location.of(path);
    return InputFile.of(STORES.of(location).stat(location).orElseThrow(), null);
  }
}
