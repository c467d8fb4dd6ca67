package io.kubemapreduce.runtime.engine.input.compression;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.EndianUtils;

/**
 * A gzip member without its extra field. Commons Compress refuses such a field unless it consists
 * of subfields, which gzip does not ask for, and the JDK's reader takes a damaged member for the
 * end of the file.
 */
final class GzipMember extends FilterInputStream {
  private static final int HEADER_BYTES = 10;
  private static final int FLAGS_OFFSET = 3;
  private static final int HAS_EXTRA_FIELD = 4;

  private final InputStream header;

  private GzipMember(byte[] header, InputStream rest) {
    super(rest);
    this.header = new ByteArrayInputStream(header);
  }

  /** Decompresses one member of a stream that supports marks, and stops at its end. */
  static InputStream open(InputStream in) throws IOException {
    byte[] header = in.readNBytes(HEADER_BYTES);
    if (header.length < HEADER_BYTES) {
      throw new EOFException();
    }
    if (GzipCompressorInputStream.matches(header, HEADER_BYTES)
        && (header[FLAGS_OFFSET] & HAS_EXTRA_FIELD) != 0) {
      header[FLAGS_OFFSET] = (byte) (header[FLAGS_OFFSET] & ~HAS_EXTRA_FIELD);
      in.skipNBytes(EndianUtils.readSwappedUnsignedShort(in));
    }
    return new GzipCompressorInputStream(new GzipMember(header, in));
  }

  @Override
  public int read() throws IOException {
    return (header.available() > 0 ? header : in).read();
  }

  @Override
  public int read(byte[] bytes, int start, int length) throws IOException {
    return (header.available() > 0 ? header : in).read(bytes, start, length);
  }
}
