package io.kubemapreduce.runtime.engine.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.io.Closer;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.storage.UploadStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The files of one attempt: its part file, and those of its named outputs. Each begins on first
 * use.
 */
public final class TaskOutput implements Closeable {
  private static final int MAX_NAMED_OUTPUTS = 1_000;
  private static final int MAIN_BUFFER_BYTES = 256 << 10;
  private static final int NAMED_BUFFER_BYTES = 16 << 10;
  private static final int MAX_FOLDER_BYTES = 255;

  /** A name that the next job would not skip, and that no part file has. */
  private static final Pattern FOLDER_NAME =
      Pattern.compile("(?![._]|part-[mr]-)[^\\p{Cntrl}\\uFFFD]+");

  private final FileTarget target;
  private final OutputFormat format;
  private final String partName;
  private final EngineCounter recordCounter;
  private final Counters counters;
  private final Closer closer = Closer.create();
  private final Map<String, PartFile> named = new TreeMap<>();
  private final List<FinishedUpload> copied = new ArrayList<>();
  private @Nullable PartFile main;

  /** Takes the counter of the part file's records. */
  public TaskOutput(
      FileTarget target,
      OutputFormat format,
      String partName,
      Counters counters,
      EngineCounter recordCounter) {
    this.target = target;
    this.format = format;
    this.partName = partName;
    this.counters = counters;
    this.recordCounter = recordCounter;
  }

  public PartFile main() throws IOException {
    if (main == null) {
      main = begin("", MAIN_BUFFER_BYTES, recordCounter);
    }
    return main;
  }

  /** Returns this task's part file in a folder of the output. */
  public PartFile named(String name) throws IOException {
    PartFile file = named.get(name);
    if (file == null) {
      checkNewFolder(name);
      target.checkNamed(name + "/" + partName + format.extension());
      file = begin(name + "/", NAMED_BUFFER_BYTES, EngineCounter.NAMED_OUTPUT_RECORDS);
      named.put(name, file);
    }
    return file;
  }

  /** Adds a file that the program has written by itself. */
  public void copy(String name, Path file) throws IOException {
    try (UploadStream stream = target.open(name);
        InputStream content = Files.newInputStream(file)) {
      IOUtils.copyLarge(content, stream, new byte[MAIN_BUFFER_BYTES]);
      copied.add(stream.finish());
    }
  }

  public List<FinishedUpload> finish() throws IOException {
    List<FinishedUpload> uploads = new ArrayList<>(copied);
    if (main != null) {
      uploads.add(main.finish());
    }
    for (PartFile file : named.values()) {
      uploads.add(file.finish());
    }
    return uploads;
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  private void checkNewFolder(String name) {
    if (name.getBytes(UTF_8).length > MAX_FOLDER_BYTES
        || !Splitter.on('/').splitToStream(name).allMatch(FOLDER_NAME.asMatchPredicate())) {
      throw new FatalException(
          "\"%s\" cannot name an output: it must be a relative path of at most %d bytes of UTF-8, with no control character and no part that is empty or starts with . or _ or is named like a part file."
              .formatted(Ascii.truncate(name, MAX_FOLDER_BYTES, "..."), MAX_FOLDER_BYTES));
    }
    if (named.size() == MAX_NAMED_OUTPUTS) {
      throw new FatalException(
          "A task may write to "
              + MAX_NAMED_OUTPUTS
              + " named outputs, and "
              + name
              + " is one more.");
    }
  }

  private PartFile begin(String prefix, int bufferBytes, EngineCounter counter) throws IOException {
    return new PartFile(
        format,
        closer.register(target.open(prefix + partName + format.extension())),
        bufferBytes,
        counters,
        counter);
  }
}
