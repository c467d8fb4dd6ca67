package io.kubemapreduce.runtime.engine.input.format;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Cuts each line at its first separator. A script gets a tab in its place. */
public final class KeyValueReader implements ChunkReader {
  private final TextReader lines;
  private final byte separator;
  private @Nullable Text line;
  private int cut;

  public KeyValueReader(TextReader lines, byte separator) {
    this.lines = lines;
    this.separator = separator;
  }

  @Override
  public boolean next() throws IOException {
    if (!lines.next()) {
      return false;
    }
    line = null;
    cut = lines.indexOf(separator);
    return true;
  }

  @Override
  public Text key() {
    return cut < 0 ? line() : line().slice(0, cut);
  }

  @Override
  public Text value() {
    return line().slice(cut < 0 ? lines.length() : cut + 1, lines.length());
  }

  @Override
  public void writeLine(ByteSink out) {
    lines.writePart(0, cut < 0 ? lines.length() : cut, out);
    if (cut >= 0) {
      out.writeByte('\t');
      lines.writePart(cut + 1, lines.length(), out);
    }
  }

  @Override
  public String place() {
    return lines.place();
  }

  /** Copies the line only for a Java mapper. */
  private Text line() {
    if (line == null) {
      line = lines.value();
    }
    return line;
  }
}
