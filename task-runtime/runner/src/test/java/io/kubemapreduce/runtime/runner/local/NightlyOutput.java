package io.kubemapreduce.runtime.runner.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.GZIPInputStream;

/** The folder that holds all the outputs of one of {@link NightlyJob}'s runs. */
record NightlyOutput(Path top) {
  Path last() {
    return top.resolve(NightlyJob.LAST_OUTPUT);
  }

  Path keptFolder() {
    return last().resolve("_kmr/kept");
  }

  /** Returns the names of the kept outputs. */
  List<String> kept() throws IOException {
    return namesIn(keptFolder());
  }

  /** Returns the result's files by name, with a character for each byte. */
  Map<String, String> files() throws IOException {
    Map<String, String> files = new TreeMap<>();
    for (String name : namesIn(top)) {
      if (!name.contains("/_kmr/") && !name.endsWith("/_SUCCESS")) {
        files.put(name, Files.readString(top.resolve(name), ISO_8859_1));
      }
    }
    return files;
  }

  /** Returns what each output's marker lists. */
  Map<String, List<SuccessMarker.File>> listed() throws IOException {
    Map<String, List<SuccessMarker.File>> listed = new TreeMap<>();
    for (String name : namesIn(top)) {
      if (name.endsWith("/_SUCCESS")) {
        listed.put(name, markerAt(top.resolve(name)).files());
      }
    }
    return listed;
  }

  /** Returns the history of the job whose marker the last output has. */
  Path history() throws IOException {
    return last().resolve("_kmr/" + markerAt(last().resolve("_SUCCESS")).job().uid() + "/history");
  }

  /** Returns the working files that are neither a history nor a kept output. */
  List<String> leftovers() throws IOException {
    return namesIn(top).stream()
        .filter(name -> name.contains("/_kmr/") && !name.matches(".*/_kmr/(kept/.*|[^/]+/history)"))
        .toList();
  }

  /** Returns each record after its folder, in an order that does not depend on the part files. */
  List<String> records() throws IOException, SQLException {
    List<String> records = new ArrayList<>();
    Set<String> parquetOutputs = new TreeSet<>();
    for (String name : files().keySet()) {
      if (name.endsWith(".parquet")) {
        parquetOutputs.add(name.substring(0, name.indexOf('/')));
      } else {
        String folder = name.substring(0, name.lastIndexOf('/') + 1);
        textOf(name)
            .lines()
            .filter(line -> !line.matches("(a,)?(b,)?c"))
            .forEach(line -> records.add(folder + " " + line));
      }
    }
    for (String output : parquetOutputs) {
      records.addAll(
          new Sql(top)
              .query(
                  "SELECT * REPLACE (parse_dirpath(replace(filename, 'DIR', '')) AS filename) FROM read_parquet('DIR/%s/**/*.parquet', filename = true)"
                      .formatted(output)));
    }
    Collections.sort(records);
    return records;
  }

  void delete() throws IOException {
    if (Files.exists(top)) {
      MoreFiles.deleteRecursively(top, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private String textOf(String name) throws IOException {
    try (InputStream stored = Files.newInputStream(top.resolve(name));
        InputStream plain = name.endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
      return new String(plain.readAllBytes(), UTF_8);
    }
  }

  private static SuccessMarker markerAt(Path file) throws IOException {
    return Json.read(Files.readAllBytes(file), SuccessMarker.class);
  }

  private static List<String> namesIn(Path folder) throws IOException {
    return Files.exists(folder) ? new JobRunner(folder).filesIn("") : List.of();
  }
}
