package io.kubemapreduce.hadoop.task;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.program.java.UserCode;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** The values that a reducer has marked, to be read again. All but the latest wait on disk. */
final class ValueLog {
  private static final int MAX_HELD_BYTES = 1 << 20;

  private final ObjectCodec codec;
  private final Path file;
  private final UserCode code;
  private final ByteSink held = new ByteSink();
  private final ByteSink value = new ByteSink();
  private long fileBytes;
  private DataInputStream replay = new DataInputStream(InputStream.nullInputStream());
  private long position;

  ValueLog(ObjectCodec codec, Path file, UserCode code) {
    this.code = code;
    this.codec = codec;
    this.file = file;
  }

  /** Returns the offset of the value that is read or appended next. */
  long position() {
    return position;
  }

  boolean hasNext() {
    return position < fileBytes + held.length();
  }

  /** Only once all has been read. */
  void append(Object object) throws IOException {
    value.clear();
    codec.write(object, value);
    held.writeInt(value.length());
    held.write(value.array(), 0, value.length());
    position = fileBytes + held.length();
    if (held.length() > MAX_HELD_BYTES) {
      try (OutputStream out =
          Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
        out.write(held.array(), 0, held.length());
      } catch (IOException e) {
        throw code.escape(e);
      }
      fileBytes = position;
      held.clear();
    }
  }

  void seek(long offset) {
    replay = new DataInputStream(code.inEngine(() -> openAt(offset)));
    position = offset;
  }

  Object next(@Nullable Object reused) throws IOException {
    byte[] bytes = code.inEngine(() -> replay.readNBytes(replay.readInt()));
    position += Integer.BYTES + bytes.length;
    return codec.read(bytes, 0, bytes.length, reused);
  }

  void clear() {
    try {
      replay.close();
      if (fileBytes > 0) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw code.escape(e);
    }
    held.clear();
    fileBytes = 0;
    position = 0;
  }

  private InputStream openAt(long offset) throws IOException {
    replay.close();
    InputStream latest = new ByteArrayInputStream(held.array(), 0, held.length());
    if (offset >= fileBytes) {
      latest.skipNBytes(offset - fileBytes);
      return latest;
    }
    InputStream older = Files.newInputStream(file);
    older.skipNBytes(offset);
    return new BufferedInputStream(new SequenceInputStream(older, latest));
  }
}
