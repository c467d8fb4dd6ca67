package io.kubemapreduce.runtime.model.file;

/** A range of a file. It owns the records that start in it, wherever they end. */
public record Chunk(InputFile file, long startBytes, long endBytes) {
  public Chunk {
    if (startBytes < 0 || endBytes < startBytes || endBytes > file.size()) {
      throw new IllegalArgumentException(
          "bad chunk of " + file.location() + ": " + startBytes + ".." + endBytes);
    }
  }

  public long length() {
    return endBytes - startBytes;
  }

  @Override
  public String toString() {
    return file.location()
        + (length() == file.size() ? "" : ", bytes " + startBytes + " to " + endBytes);
  }
}
