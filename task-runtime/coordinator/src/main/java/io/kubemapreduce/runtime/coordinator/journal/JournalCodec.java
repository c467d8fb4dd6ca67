package io.kubemapreduce.runtime.coordinator.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.Fingerprint;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The files of a journal and a history. Each is JSON that starts with its format and a checksum:
 *
 * <pre>
 * {"format":2,"checksum":"8 hex digits","entries":[...]}
 * </pre>
 *
 * <p>The checksum is the CRC32C of that of the page before and of all bytes after its own digits.
 * So a changed value shows, and so does a page that is out of its place.
 */
public final class JournalCodec {
  static final int FORMAT = 2;

  /** What the first page, and a history, are chained to. */
  static final int NO_CHECKSUM = 0;

  private static final String BLANK = "00000000";
  private static final int DIGITS_START = "{\"format\":2,\"checksum\":\"".length();
  private static final int DIGITS_END = DIGITS_START + BLANK.length();

  /** A page as it is stored. */
  public record Page(int format, String checksum, List<JournalEntry> entries) {}

  private record StoredHistory(
      int format, String checksum, Progress result, List<JournalEntry> entries) {}

  private record Header(int format, @Nullable String checksum) {}

  /** A history without its entries, which may be many. */
  private record ResultOnly(Progress result) {}

  /** A history with only that much of its entries. */
  private record FingerprintOnly(List<FingerprintOnly.Entry> entries) {
    private record Entry(@Nullable Fingerprint fingerprint) {}
  }

  private final Location file;
  private final byte[] json;
  private final Supplier<Header> header = Suppliers.memoize(() -> read(Header.class));

  /** Reads a file's bytes. Each method throws {@link FatalException} if they are damaged. */
  JournalCodec(Location file, byte[] json) {
    this.file = file;
    this.json = json;
  }

  public static byte[] page(int previous, List<JournalEntry> entries) {
    return seal(previous, Json.write(new Page(FORMAT, BLANK, entries)));
  }

  public static byte[] history(History history) {
    return seal(
        NO_CHECKSUM,
        Json.write(new StoredHistory(FORMAT, BLANK, history.result(), history.entries())));
  }

  /**
   * Returns what the next page is chained to. A page of format 1 has one too, though it does not
   * say so.
   */
  public static int checksum(int previous, byte[] json) {
    CRC32C crc = new CRC32C();
    crc.update(Ints.toByteArray(previous));
    int start = Math.min(DIGITS_END, json.length);
    crc.update(json, start, json.length - start);
    return (int) crc.getValue();
  }

  boolean isFormat1() {
    return header.get().format() == Format1.FORMAT && header.get().checksum() == null;
  }

  /** Checks the file's format and, unless that is too old to have one, its checksum. */
  void verify(int previous) {
    if (isFormat1()) {
      return;
    }

    if (header.get().format() > FORMAT) {
      throw new FatalException(
          "The job's record %s has format %d, which this release cannot read."
              .formatted(file, header.get().format()));
    }
    if (header.get().format() != FORMAT
        || !digitsOf(checksum(previous, json)).equals(header.get().checksum())) {
      throw damaged("its checksum does not match");
    }
  }

  List<JournalEntry> entries() {
    return read(Page.class).entries();
  }

  Optional<Fingerprint> fingerprint() {
    return read(FingerprintOnly.class).entries().stream()
        .map(FingerprintOnly.Entry::fingerprint)
        .filter(Objects::nonNull)
        .findAny();
  }

  Progress result() {
    Progress result = read(ResultOnly.class).result();
    if (!result.phase().hasEnded()) {
      throw damaged("its result is not that of an ended job");
    }
    return result;
  }

  <T> T read(Class<T> type) {
    try {
      return Optional.ofNullable(Json.read(json, type)).orElseThrow(() -> damaged("it is empty"));
    } catch (IOException e) {
      throw damaged(
          e instanceof JacksonException syntax ? syntax.getOriginalMessage() : Causes.describe(e));
    }
  }

  FatalException damaged(String how) {
    return damaged(file, how);
  }

  static FatalException damaged(Location file, String how) {
    return new FatalException("The job's record " + file + " is damaged: " + how + ".");
  }

  private static byte[] seal(int previous, byte[] json) {
    System.arraycopy(
        digitsOf(checksum(previous, json)).getBytes(UTF_8), 0, json, DIGITS_START, BLANK.length());
    return json;
  }

  private static String digitsOf(int checksum) {
    return HexFormat.of().toHexDigits(checksum);
  }
}
