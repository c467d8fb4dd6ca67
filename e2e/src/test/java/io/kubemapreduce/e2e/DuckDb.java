package io.kubemapreduce.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Writes and reads Parquet without any of the product's code, by way of a scratch file. */
final class DuckDb {
  private final Path file;

  DuckDb(Path directory) {
    file = directory.resolve("duckdb.parquet");
  }

  byte[] toParquet(String query) throws IOException, SQLException {
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = db.createStatement()) {
      sql.execute("COPY (%s) TO %s".formatted(query, quotedFile()));
    }
    return Files.readAllBytes(file);
  }

  /** Returns a sorted line for each row, with its columns' names and types. */
  String rowsOf(byte[] parquet) throws IOException, SQLException {
    Files.write(file, parquet);
    String query = "SELECT string_agg(typeof(t) || t, chr(10) ORDER BY t) FROM read_parquet(%s) t";
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = db.createStatement();
        ResultSet rows = sql.executeQuery(query.formatted(quotedFile()))) {
      rows.next();
      return rows.getString(1);
    }
  }

  private String quotedFile() {
    return "'" + file.toString().replace("'", "''") + "'";
  }
}
