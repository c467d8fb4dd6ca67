package io.kubemapreduce.runtime.engine.input.compression;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** Decompresses deflate that has neither a header nor a checksum around it. */
public final class RawDeflateStream extends InflaterInputStream {
  private static final int BUFFER_BYTES = 8 << 10;

  public RawDeflateStream(InputStream in) {
    super(in, new Inflater(true), BUFFER_BYTES);
  }

  /** Returns how many bytes of the stream below it has used. */
  public long usedBytes() {
    return inf.getBytesRead();
  }

  @Override
  public void close() throws IOException {
    inf.end();
    super.close();
  }
}
