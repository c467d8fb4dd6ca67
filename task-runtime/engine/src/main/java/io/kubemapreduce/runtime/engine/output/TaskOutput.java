package io.kubemapreduce.runtime.engine.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Part;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files of one attempt: the part files of its main and named outputs, and the program's own.
 */
public final class TaskOutput implements Closeable {

  private static final int MAX_FOLDER_BYTES = 255;
  private static final int COPIES_AT_ONCE = 8;

  /** A name that the next job would not skip, and that no part file has. */
  private static final Pattern FOLDER_NAME =
      Pattern.compile("(?![._]|part-[mr]-)[^\\p{Cntrl}\\uFFFD]+");

  private final FileTarget target;
  private final OutputFormat format;
  private final EngineCounter recordCounter;
  private final Counters counters;
  private final PartFiles parts;
  private final Set<String> absentColumns = new LinkedHashSet<>();
  private final Map<String, RecordOutput> named = new HashMap<>();
  private final List<FinishedUpload> copied = new ArrayList<>();
  private @Nullable RecordOutput main;

  /** Takes the counter of the main output's records. */
  public TaskOutput(
      FileTarget target,
      OutputFormat format,
      String partName,
      Scratch scratch,
      Counters counters,
      EngineCounter recordCounter) {
    this.target = target;
    this.format = format;
    this.recordCounter = recordCounter;
    this.counters = counters;
    parts = new PartFiles(target, format, partName, scratch, counters);
    format.options().columns().forEach(column -> absentColumns.add(column.name()));
    absentColumns.addAll(format.options().partitionBy());
  }

  /** Returns the output at the root. A task that asks for it has a part file, be that empty. */
  public RecordOutput main() {
    if (main == null) {
      main = new RecordOutput("", format, parts, absentColumns, recordCounter);
    }
    return main;
  }

  /** Returns the output in a folder. */
  public RecordOutput named(String name) {
    RecordOutput output = named.get(name);
    if (output == null) {
      checkNewFolder(name);
      output =
          new RecordOutput(
              name + "/", format, parts, absentColumns, EngineCounter.NAMED_OUTPUT_RECORDS);
      named.put(name, output);
    }
    return output;
  }

  /** Adds a file that the program has written by itself. */
  public void copy(String name, Path file) throws IOException {
    copied.add(upload(name, file));
  }

  /** Adds a file that a loop's round has held, given its label from {@link HeldFiles#byLabel}. */
  public void copyHeld(String label, Path file) throws IOException {
    HeldFiles.Label held = Json.read(label.getBytes(UTF_8), HeldFiles.Label.class);
    copied.add(upload(held.name(), file).as(held.part()));
  }

  /** Adds files whose names a script has chosen. Several go at once, since most are small. */
  public void copyAll(Map<String, Path> files) throws IOException {
    for (String name : files.keySet()) {
      target.checkNamed(name);
    }
    copied.addAll(
        Threads.all(
            "copy",
            COPIES_AT_ONCE,
            files.entrySet().stream()
                .map(file -> () -> upload(file.getKey(), file.getValue()).as(Part.OWN_FILE))));
  }

  public List<FinishedUpload> finish() throws IOException {
    if (main != null && parts.isEmpty()) {
      parts.in("", format::columnsOfNothing, recordCounter);
    }
    List<FinishedUpload> uploads = new ArrayList<>(copied);
    uploads.addAll(parts.finish(absentColumns));
    return uploads;
  }

  @Override
  public void close() throws IOException {
    parts.close();
  }

  private FinishedUpload upload(String name, Path file) throws IOException {
    FinishedUpload upload = target.copy(name, file);
    counters.noteProgress();
    return upload;
  }

  private static void checkNewFolder(String name) {
    if (name.getBytes(UTF_8).length > MAX_FOLDER_BYTES
        || !Splitter.on('/').splitToStream(name).allMatch(FOLDER_NAME.asMatchPredicate())) {
      throw new FatalException(
          "\"%s\" cannot name an output: it must be a relative path of at most %d bytes of UTF-8, with no control character and no part that is empty or starts with . or _ or is named like a part file."
              .formatted(Ascii.truncate(name, MAX_FOLDER_BYTES, "..."), MAX_FOLDER_BYTES));
    }
  }
}
