package io.kubemapreduce.runtime.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.api.RecordReader;
import io.kubemapreduce.crds.job.InputSpec;
import io.kubemapreduce.runtime.fields.Escapes;
import io.kubemapreduce.runtime.storage.Location;
import io.kubemapreduce.runtime.task.FatalException;
import io.kubemapreduce.runtime.task.UserClasses;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.apache.commons.io.input.UnixLineEndingInputStream;
import org.jspecify.annotations.Nullable;

/** How a job's files are cut into records: {@code spec.input}, checked and with its defaults. */
public final class InputFormat {
  public static final String TEXT = "text";
  private static final String KEY_VALUE = "keyValue";
  private static final String CSV = "csv";
  private static final String WHOLE_FILE = "wholeFile";
  private static final int DEFAULT_MAX_RECORD_BYTES = 64 << 20;
  private static final int LARGEST_RECORD_BYTES = 1 << 30;

  private final InputSpec spec;
  private final String name;
  private final @Nullable Charset charset;
  private final int maxRecordBytes;

  private InputFormat(InputSpec spec, String name) {
    this.spec = spec;
    this.name = name;
    charset = spec.encoding() == null ? null : charset(spec.encoding());
    long limit =
        spec.maxRecordSize() == null ? DEFAULT_MAX_RECORD_BYTES : spec.maxRecordSize().bytes();
    if (limit > LARGEST_RECORD_BYTES) {
      throw new FatalException("spec.input.maxRecordSize may be 1Gi at most.");
    }
    maxRecordBytes = (int) limit;
  }

  /** Returns the format as far as the spec shows it, which is enough to plan splits. */
  public static InputFormat planned(InputSpec spec) {
    return new InputFormat(spec, requireNonNullElse(spec.format(), TEXT));
  }

  /** Returns the format that a program reads, which the spec must not contradict. */
  public static InputFormat of(InputSpec spec, String name) {
    if (spec.format() != null && !spec.format().equals(name)) {
      throw new FatalException(
          "spec.input.format is " + spec.format() + ", but the job's class reads " + name + ".");
    }
    InputFormat format = new InputFormat(spec, name);
    format.refuseUnless(spec.separator() == null, "separator", CSV, KEY_VALUE);
    format.refuseUnless(spec.header() == null, "header", CSV);
    format.refuseUnless(spec.delimiter() == null, "delimiter", TEXT, KEY_VALUE);
    return format;
  }

  /** Whether a reader can find the start of a record from the middle of this file. */
  public boolean canSplit(Location file) {
    return Set.of(TEXT, KEY_VALUE, CSV).contains(name)
        && charset == null
        && Compression.of(file).isEmpty()
        && delimiter().filter(text -> overlapsItself(text) || hasLineFeeds(text)).isEmpty();
  }

  /** Whether records may hold line breaks, so that scripts get them with {@link Escapes}. */
  public boolean escapesLines() {
    return !Set.of(TEXT, KEY_VALUE).contains(name) || delimiter().isPresent();
  }

  ChunkReader open(ChunkBytes bytes, UserClasses classes) throws IOException {
    return switch (name) {
      case TEXT -> new TextReader(bytes, this);
      case KEY_VALUE ->
          new KeyValueReader(new TextReader(bytes, this), separator().orElse((byte) '\t'));
      case CSV -> new CsvReader(bytes, this);
      case WHOLE_FILE -> new WholeFileReader(bytes, this);
      default ->
          new UserReader(bytes, classes.create(name, RecordReader.class, "spec.input.format"));
    };
  }

  /** Returns a whole file's content, decompressed and as UTF-8. */
  InputStream decode(InputStream stored, Location file) throws IOException {
    InputStream in = stored;
    Optional<Compression> compression = Compression.of(file);
    if (compression.isPresent()) {
      in =
          new DecodingStream(
              in,
              compression.get()::decompress,
              file + " is cut short or damaged, or is not " + compression.get());
    }
    Charset from = charset;
    if (from != null) {
      in =
          new DecodingStream(
              in,
              encoded ->
                  ReaderInputStream.builder()
                      .setReader(new InputStreamReader(encoded, from.newDecoder()))
                      .setCharset(UTF_8)
                      .get(),
              file + " is not text in " + from + ", as spec.input.encoding says");
    }
    return delimiter().filter(InputFormat::hasLineFeeds).isPresent()
        ? new UnixLineEndingInputStream(new BufferedInputStream(in), false)
        : in;
  }

  boolean hasEncoding() {
    return charset != null;
  }

  boolean hasHeader() {
    return Boolean.TRUE.equals(spec.header());
  }

  Optional<Byte> separator() {
    return Optional.ofNullable(spec.separator()).map(text -> (byte) text.charAt(0));
  }

  /** Returns what ends a record, unless that is the end of a line. */
  Optional<String> delimiter() {
    return Optional.ofNullable(spec.delimiter()).filter(text -> !text.equals("\n"));
  }

  int maxRecordBytes() {
    return maxRecordBytes;
  }

  FatalException tooLarge(Location file, long offset) {
    return new FatalException(
        "The record at byte %d of %s is larger than %d bytes; raise spec.input.maxRecordSize, or check the format and the delimiter."
            .formatted(offset, file, maxRecordBytes));
  }

  private void refuseUnless(boolean isUnset, String field, String... formats) {
    if (!isUnset && !List.of(formats).contains(name)) {
      throw new FatalException(
          "spec.input.%s is for the format %s, and this job reads %s."
              .formatted(field, String.join(" or ", formats), name));
    }
  }

  /** In "aaa", where the delimiter "aa" stands depends on where the search began. */
  private static boolean overlapsItself(String delimiter) {
    return IntStream.range(1, delimiter.length())
        .anyMatch(shift -> delimiter.startsWith(delimiter.substring(shift)));
  }

  /** Such a delimiter must also match in a file that was saved with CRLF. */
  private static boolean hasLineFeeds(String delimiter) {
    return delimiter.contains("\n") && !delimiter.contains("\r");
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new FatalException("spec.input.encoding names no known charset: " + name + ".", e);
    }
  }
}
