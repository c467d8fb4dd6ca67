package io.kubemapreduce.runtime.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.fields.JsonValues;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.input.row.Columns;
import io.kubemapreduce.runtime.engine.input.row.RowReader;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.model.file.BadRecordException;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.storage.S3Settings;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** All that the reader of Avro or WARC gives for a file, with the faults of its bad records. */
record RowScan(List<Row> rows, List<String> places, List<String> faults, List<String> schema) {
  private static final Stores STORES =
      new Stores(new S3Settings(new S3Settings.Service(null, null), Map.of(), Duration.ZERO));

  private RowScan() {
    this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  static RowScan avro(InputFile file, long splitBytes, Columns wanted, Map<String, ?> options)
      throws IOException {
    InputFormat format = InputFormat.of(InputFixture.spec(options), InputFormat.AVRO);
    RowScan scan = new RowScan();
    long start = 0;
    do {
      Chunk chunk = new Chunk(file, start, start + Math.min(splitBytes, file.size() - start));
      scan.add(new Readers(format, opener()).openRows(chunk, wanted).orElseThrow().reader());
      start = chunk.endBytes();
    } while (start < file.size());
    return scan;
  }

  static RowScan warc(InputFile file, Columns wanted, Map<String, ?> options) throws IOException {
    InputFormat format = InputFormat.of(InputFixture.spec(options), InputFormat.WARC);
    Chunk chunk = new Chunk(file, 0, file.size());
    RowScan scan = new RowScan();
    scan.add(new Readers(format, opener()).openRows(chunk, wanted).orElseThrow().reader());
    return scan;
  }

  static Columns columns(String... names) {
    return Columns.of(List.of(names));
  }

  Row only() {
    assertThat(faults).isEmpty();
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }

  /** Has single quotes for double ones, which spares the tests their escapes. */
  List<String> json() {
    List<String> lines = new ArrayList<>();
    for (Row row : rows) {
      ByteSink line = new ByteSink();
      JsonValues.write(row, line);
      lines.add(new String(line.array(), 0, line.length(), UTF_8).replace('"', '\''));
    }
    return lines;
  }

  private static InputOpener opener() {
    return new InputOpener(STORES, NodeFiles.NONE, new Counters());
  }

  private void add(RowReader reader) throws IOException {
    try (reader) {
      if (schema.isEmpty()) {
        schema.addAll(reader.schema().orElseThrow());
      }
      while (true) {
        try {
          if (!reader.next()) {
            return;
          }
          rows.add(reader.row());
          places.add(reader.place());
        } catch (BadRecordException e) {
          faults.add(e.fault());
        }
      }
    }
  }
}
