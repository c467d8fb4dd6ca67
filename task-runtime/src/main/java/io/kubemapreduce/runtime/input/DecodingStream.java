package io.kubemapreduce.runtime.input;

import io.kubemapreduce.runtime.task.Causes;
import io.kubemapreduce.runtime.task.FatalException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** A stream through a decoder, whose complaints fail the job and name the file. */
final class DecodingStream extends BulkStream {
  private static final int BUFFER_BYTES = 64 << 10;

  /** Puts a decoder on a stream. */
  @FunctionalInterface
  interface Decoder {
    InputStream open(InputStream encoded) throws IOException;
  }

  private final WatchedStream encoded;
  private final String complaint;
  private final InputStream decoded;

  /** Takes the start of the sentence that reports bad content. */
  DecodingStream(InputStream in, Decoder decoder, String complaint) throws IOException {
    encoded = new WatchedStream(in);
    this.complaint = complaint;
    try {
      decoded = decoder.open(new BufferedInputStream(encoded, BUFFER_BYTES));
    } catch (IOException | RuntimeException e) {
      in.close();
      throw blame(e);
    }
  }

  @Override
  public int read(byte[] bytes, int start, int length) throws IOException {
    try {
      return decoded.read(bytes, start, length);
    } catch (IOException | RuntimeException e) {
      throw blame(e);
    }
  }

  @Override
  public void close() throws IOException {
    decoded.close();
  }

  private FatalException blame(Exception failure) throws IOException {
    encoded.rethrowFailure();
    String reason =
        failure instanceof EOFException
            ? "it ends too soon"
            : Causes.describe(failure).replaceFirst("\\.$", "");
    return new FatalException(complaint + " (" + reason + ").", failure);
  }
}
