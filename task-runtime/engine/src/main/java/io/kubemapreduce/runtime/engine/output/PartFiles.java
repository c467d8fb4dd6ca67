package io.kubemapreduce.runtime.engine.output;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.RecordWriter;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.output.column.Column;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Part;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;

/** An attempt's part files, one in each folder that it writes to. */
final class PartFiles implements Closeable {
  /** An attempt's report to the coordinator, which lists its files, has to stay within 16 MiB. */
  private static final int MAX_FOLDERS = 10_000;

  /** So many files in folders go to the store as they are written, and the rest are spooled. */
  private static final int MAX_STREAMED = 16;

  private static final int ROOT_BUFFER_BYTES = 256 << 10;
  private static final int FOLDER_BUFFER_BYTES = 16 << 10;

  private final FileTarget target;
  private final OutputFormat format;
  private final String partName;
  private final Counters counters;
  private final Spool spool;
  private final ByteSink spooledRecord = new ByteSink();
  private final Closer closer = Closer.create();
  private final Map<String, PartFile> byFolder = new HashMap<>();
  private int folders;

  PartFiles(
      FileTarget target, OutputFormat format, String partName, Scratch scratch, Counters counters) {
    this.target = target;
    this.format = format;
    this.partName = partName;
    this.counters = counters;
    spool = new Spool(scratch, counters);
  }

  boolean isEmpty() {
    return byFolder.isEmpty();
  }

  /** Returns the file in a folder, which has a slash after it or is empty for the root. */
  PartFile in(String folder, Supplier<List<Column>> columns, EngineCounter counter)
      throws IOException {
    PartFile file = byFolder.get(folder);
    if (file == null) {
      file = begin(folder, columns.get(), counter);
      byFolder.put(folder, file);
    }
    return file;
  }

  /** Finishes one after another. The first with records says which columns no record had. */
  List<FinishedUpload> finish(Set<String> absentColumns) throws IOException {
    List<FinishedUpload> uploads = new ArrayList<>();
    List<String> untold = List.copyOf(absentColumns);
    for (String folder : new TreeSet<>(byFolder.keySet())) {
      PartFile file = requireNonNull(byFolder.remove(folder));
      Part part;
      if (file.isEmpty()) {
        part =
            new Part(
                format.isParquet() ? Part.Kind.PLACEHOLDER : Part.Kind.EMPTY,
                null,
                file.headerBytes());
      } else {
        part =
            new Part(
                folder.isEmpty() ? Part.Kind.IN_ROOT : Part.Kind.IN_FOLDER,
                untold,
                file.headerBytes());
        untold = null;
      }
      uploads.add(file.finish().as(part));
      counters.noteProgress();
    }
    return uploads;
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  private PartFile begin(String folder, List<Column> columns, EngineCounter counter)
      throws IOException {
    String name = folder + partName + format.extension();
    if (!folder.isEmpty()) {
      if (++folders > MAX_FOLDERS) {
        throw new FatalException(
            "A task may write to %d folders, and %s is one more; partition by fewer values, or share them among more reducers."
                .formatted(MAX_FOLDERS, folder));
      }
      target.checkNamed(name);
    }
    RecordWriter writer = format.newWriter(columns);
    // An open Parquet file holds a whole row group in the heap.
    if (!folder.isEmpty() && (format.isParquet() || folders > MAX_STREAMED)) {
      UploadStream spooled = spool.defer(() -> open(name, columns));
      return new PartFile(writer, spooled, spooledRecord, 0, counters, counter);
    }
    return new PartFile(
        writer,
        closer.register(open(name, columns)),
        new ByteSink(),
        folder.isEmpty() ? ROOT_BUFFER_BYTES : FOLDER_BUFFER_BYTES,
        counters,
        counter);
  }

  private UploadStream open(String name, List<Column> columns) throws IOException {
    UploadStream upload = target.open(name);
    try {
      return new EncodedUpload(format.encode(upload, columns), upload);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(upload, e::addSuppressed);
      throw e;
    }
  }
}
