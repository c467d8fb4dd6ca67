package io.kubemapreduce.runtime.engine.input.compression;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** Decompresses one zlib stream, and gives back what it has read past that stream's end. */
final class ZlibStream extends InflaterInputStream {
  private static final int BUFFER_BYTES = 8 << 10;

  /** Takes a stream that supports marks. */
  ZlibStream(InputStream in) {
    super(in, new Inflater(), BUFFER_BYTES);
  }

  @Override
  public int read(byte[] bytes, int start, int length) throws IOException {
    int count = super.read(bytes, start, length);
    if (count < 0) {
      if (inf.needsDictionary()) {
        throw new IOException("it needs a preset dictionary");
      }
      in.reset();
      in.skipNBytes(len - inf.getRemaining());
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    inf.end();
    super.close();
  }

  @Override
  protected void fill() throws IOException {
    in.mark(BUFFER_BYTES);
    super.fill();
  }
}
