package io.kubemapreduce.runtime.engine.output;

import com.github.luben.zstd.ZstdOutputStream;
import io.kubemapreduce.api.RecordWriter;
import io.kubemapreduce.runtime.engine.attempt.UserClasses;
import io.kubemapreduce.runtime.model.plan.OutputOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** How part files are written: {@code spec.output}. */
public record OutputFormat(OutputOptions options, UserClasses classes) {
  private static final String TEXT = "text";
  private static final int BUFFER_BYTES = 16 << 10;

  /** Whether a script's lines can be written as they are. */
  public static boolean isText(OutputOptions options) {
    return options.format().equals(TEXT);
  }

  RecordWriter newWriter() {
    return switch (options.format()) {
      case TEXT -> new TextWriter();
      case "csv" -> new CsvWriter(/* forSpreadsheet= */ false);
      case "spreadsheet" -> new CsvWriter(/* forSpreadsheet= */ true);
      case "jsonLines" -> new JsonLinesWriter();
      default -> classes.create(options.format(), RecordWriter.class, "spec.output.format");
    };
  }

  String extension() {
    return switch (options.compression()) {
      case NONE -> "";
      case GZIP -> ".gz";
      case ZSTD -> ".zst";
    };
  }

  /** Closing the result writes what is left, and leaves the stream below open. */
  OutputStream compress(OutputStream stored) throws IOException {
    OutputStream kept = CloseShieldOutputStream.wrap(stored);
    return switch (options.compression()) {
      case NONE -> kept;
      case GZIP -> new GZIPOutputStream(kept, BUFFER_BYTES);
      case ZSTD -> new ZstdOutputStream(kept).setChecksum(true);
    };
  }
}
