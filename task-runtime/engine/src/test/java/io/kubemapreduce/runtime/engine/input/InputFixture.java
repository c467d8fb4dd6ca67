package io.kubemapreduce.runtime.engine.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.attempt.UserClasses;
import io.kubemapreduce.runtime.engine.input.format.ChunkReader;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.engine.planning.SplitCutter;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import io.kubemapreduce.runtime.storage.FileFinder;
import io.kubemapreduce.runtime.storage.S3Settings;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes files, cuts them as a job's plan does, and reads every split. */
final class InputFixture {

  private static final Stores STORES =
      new Stores(new S3Settings(new S3Settings.Service(null, null), Map.of(), Duration.ZERO));
  private static final UserClasses CLASSES =
      new UserClasses() {
        @Override
        public <T> T create(String className, Class<T> type, String field) {
          try {
            return Class.forName(className).asSubclass(type).getDeclaredConstructor().newInstance();
          } catch (ReflectiveOperationException e) {
            throw new LinkageError(className, e);
          }
        }
      };

  private final Path directory;

  InputFixture(Path directory) {
    this.directory = directory;
  }

  /** Takes a character for each byte. */
  InputFile write(String name, CharSequence content) throws IOException {
    return write(name, content.toString().getBytes(ISO_8859_1));
  }

  InputFile write(String name, byte[] content) throws IOException {
    Location location = Location.of(Files.write(directory.resolve(name), content));
    return InputFile.of(FileFinder.find(STORES.of(location), location).get(0), null);
  }

  /** Takes the options that differ from the defaults. */
  static InputOptions spec(Map<String, ?> fields) {
    InputOptions options = InputOptions.DEFAULT;
    for (Map.Entry<String, ?> field : fields.entrySet()) {
      options = Json.with(options, field.getKey(), field.getValue());
    }
    return options;
  }

  /** Returns the lines that a script would get, with a character for each byte. */
  static List<String> lines(InputOptions spec, long splitBytes, InputFile... files)
      throws IOException {
    return read(
        spec,
        splitBytes,
        record -> {
          ByteSink line = new ByteSink();
          record.writeLine(line);
          return new String(line.array(), 0, line.length(), ISO_8859_1);
        },
        files);
  }

  /** Returns the keys and values that a Java mapper would get. */
  static List<Map.Entry<Object, Object>> records(
      InputOptions spec, long splitBytes, InputFile... files) throws IOException {
    return read(spec, splitBytes, record -> Map.entry(record.key(), record.value()), files);
  }

  static Map.Entry<Object, Object> record(Object key, Object value) {
    return Map.entry(key, value);
  }

  static Text text(String bytes) {
    return Text.copyOf(bytes.getBytes(ISO_8859_1));
  }

  /**
   * Cuts even a file that cannot be split, as happens when only a Java job's class knows the
   * format.
   */
  static <T> List<T> read(
      InputOptions spec, long splitBytes, Function<ChunkReader, T> view, InputFile... files)
      throws IOException {
    SplitCutter cutter = new SplitCutter();
    Stream.of(files).forEach(file -> cutter.add(file, splitBytes));
    List<T> found = new ArrayList<>();
    for (Split split : cutter.splits()) {
      Counters counters = new Counters();
      InputOpener opener = new InputOpener(STORES, NodeFiles.NONE, counters);
      try (SplitReader reader = new SplitReader(split, opener, counters, CLASSES, SkipLog.none())) {
        reader.readAs(InputFormat.of(spec, requireNonNullElse(spec.format(), InputFormat.TEXT)));
        while (reader.next()) {
          found.add(view.apply(reader.record()));
        }
      }
    }
    return found;
  }
}
