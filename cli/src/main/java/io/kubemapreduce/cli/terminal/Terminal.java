package io.kubemapreduce.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.runtime.model.text.PlainText;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;

/**
 * Keeps a job's words from steering the terminal of whoever reads them. It stands in for {@code
 * System.out} and {@code System.err}, so it covers messages, logs and the job's own code alike.
 */
public final class Terminal {
  private Terminal() {}

  /** Returns a stream that passes UTF-8 on as {@link PlainText}. */
  public static PrintStream guarded(OutputStream target) {
    return new PrintStream(new Guard(target), true, UTF_8);
  }

  /** Returns standard error with no guard, for our own escape sequences. */
  static PrintStream rawErrors() {
    return new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
  }

  private static final class Guard extends OutputStream {
    private final OutputStream target;
    private final CharsetDecoder decoder =
        UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);

    /** The start of a character whose end has yet to be written. */
    private ByteBuffer partial = ByteBuffer.allocate(0);

    Guard(OutputStream target) {
      this.target = target;
    }

    @Override
    public void write(int next) throws IOException {
      write(new byte[] {(byte) next}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      partial =
          ByteBuffer.allocate(partial.remaining() + length)
              .put(partial)
              .put(bytes, offset, length)
              .flip();
      CharBuffer text = CharBuffer.allocate(partial.remaining());
      decoder.decode(partial, text, false);
      target.write(PlainText.of(text.flip().toString()).getBytes(UTF_8));
    }

    @Override
    public void flush() throws IOException {
      target.flush();
    }
  }
}
