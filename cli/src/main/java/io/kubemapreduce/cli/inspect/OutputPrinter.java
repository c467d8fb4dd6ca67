package io.kubemapreduce.cli.inspect;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.attempt.UserClasses;
import io.kubemapreduce.runtime.engine.input.SkipLog;
import io.kubemapreduce.runtime.engine.input.SplitReader;
import io.kubemapreduce.runtime.engine.input.compression.Compression;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Prints the files of an output one after another, as if they were one. */
final class OutputPrinter {
  private static final int BUFFER_BYTES = 64 << 10;

  private final Stores stores;
  private final Location output;
  private final OutputStream out;
  private byte[] lastHeader = {};

  OutputPrinter(Stores stores, Location output, OutputStream out) {
    this.stores = stores;
    this.output = output;
    this.out = out;
  }

  /** Takes how many bytes of its content are a header, which is printed only if it is a new one. */
  void printRecords(StoredFile file, int headerBytes) throws IOException {
    if (file.location().name().endsWith(".parquet")) {
      printParquet(file);
      return;
    }
    Optional<Compression> compression = Compression.of(file.location());
    try (InputStream stored = open(file);
        InputStream content =
            compression.isPresent() ? compression.get().decompress(stored) : stored) {
      byte[] header = content.readNBytes(headerBytes);
      if (!Arrays.equals(header, lastHeader)) {
        out.write(header);
        lastHeader = header;
      }
      content.transferTo(out);
    }
  }

  void printBytes(StoredFile file) throws IOException {
    try (InputStream stored = open(file)) {
      stored.transferTo(out);
    }
  }

  private InputStream open(StoredFile file) throws IOException {
    return stores.of(output).read(file, 0, file.size());
  }

  /** Prints the lines that a script would get, with the columns of the file's folders. */
  private void printParquet(StoredFile file) throws IOException {
    InputOptions options =
        Json.with(
            Json.with(InputOptions.DEFAULT, "roots", List.of(output)),
            "maxRecordBytes",
            InputFormat.LARGEST_RECORD_BYTES);
    Split whole =
        new Split(List.of(new Chunk(InputFile.of(file, null), 0, file.size())), List.of());
    Counters counters = new Counters();
    InputOpener opener = new InputOpener(stores, NodeFiles.NONE, counters);
    ByteSink lines = new ByteSink();
    try (SplitReader reader =
        new SplitReader(whole, opener, counters, UserClasses.NONE, SkipLog.none())) {
      reader.readAs(InputFormat.of(options, InputFormat.PARQUET));
      while (reader.next()) {
        reader.record().writeLine(lines);
        lines.writeByte('\n');
        if (lines.length() >= BUFFER_BYTES) {
          out.write(lines.array(), 0, lines.length());
          lines.clear();
        }
      }
    }
    out.write(lines.array(), 0, lines.length());
  }
}
