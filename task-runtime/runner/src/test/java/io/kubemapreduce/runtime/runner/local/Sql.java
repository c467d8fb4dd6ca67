package io.kubemapreduce.runtime.runner.local;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Has DuckDB read and write the files of a test's directory, for which {@code DIR} stands. */
record Sql(Path directory) {
  /** The table of all Parquet files in the output. */
  static final String OUTPUT = "read_parquet('DIR/out/**/*.parquet')";

  void execute(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql.replace("DIR", directory.toString()));
    }
  }

  /** Returns the rows, with a bar between fields. */
  List<String> query(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {

      String located = sql.replace("DIR", directory.toString());
      try (ResultSet result =
          statement.executeQuery("SELECT COLUMNS(*)::VARCHAR FROM (" + located + ")")) {
        while (result.next()) {
          List<String> fields = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            fields.add(requireNonNullElse(result.getString(i), "NULL"));
          }
          rows.add(String.join("|", fields));
        }
      }
    }
    return rows;
  }

  /** Returns each of the output's columns with its type. */
  List<String> outputColumns() throws SQLException {
    return query("SELECT column_name || ' ' || column_type FROM (DESCRIBE FROM " + OUTPUT + ")");
  }

  private static Connection connect() throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
    }
    return connection;
  }
}
