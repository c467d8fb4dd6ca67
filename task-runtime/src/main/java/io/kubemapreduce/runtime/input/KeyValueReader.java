package io.kubemapreduce.runtime.input;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import java.io.IOException;

/** Cuts each line at its first separator. A script gets a tab in its place. */
final class KeyValueReader implements ChunkReader {
  private final TextReader lines;
  private final byte separator;
  private Text line = Text.of("");
  private int cut;

  KeyValueReader(TextReader lines, byte separator) {
    this.lines = lines;
    this.separator = separator;
  }

  @Override
  public boolean next() throws IOException {
    if (!lines.next()) {
      return false;
    }
    line = lines.value();
    cut = lines.indexOf(separator);
    return true;
  }

  @Override
  public Text key() {
    return cut < 0 ? line : line.slice(0, cut);
  }

  @Override
  public Text value() {
    return line.slice(cut < 0 ? line.length() : cut + 1, line.length());
  }

  @Override
  public void writeLine(ByteSink out) {
    lines.writePart(key(), out);
    if (cut >= 0) {
      out.writeByte('\t');
      lines.writePart(value(), out);
    }
  }

  @Override
  public String place() {
    return lines.place();
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
