package io.kubemapreduce.runtime.engine.program.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;

/** Adds up what a directory holds, and refuses it at a limit. */
final class DirectoryLimits {
  /** Each costs heap, and a system call whenever a command starts. */
  static final int MAX_ENTRIES = 100_000;

  /** It also bounds the depth. */
  static final int MAX_PATH_BYTES = 1_024;

  private static final int MAX_NAME_BYTES = 255;
  private static final long MAX_BYTES = 16L << 30;

  /** An archive that grows more than this, and past the size below, is taken for a bomb. */
  private static final int MAX_GROWTH = 100;

  private static final long ANY_GROWTH_BYTES = 1L << 30;

  private final String source;
  private long bytesLeft = MAX_BYTES;
  private String sizeLimit = "16 GiB";
  private int entries;

  /** Takes what messages call the directory, at the start of a sentence. */
  DirectoryLimits(String source) {
    this.source = source;
  }

  static DirectoryLimits ofDirectory(Object location) {
    return new DirectoryLimits("The directory " + location);
  }

  static DirectoryLimits ofArchive(Location location, long packedBytes) {
    DirectoryLimits limits = new DirectoryLimits("The archive " + location);
    if (packedBytes < MAX_BYTES / MAX_GROWTH) {
      limits.bytesLeft = Math.max(ANY_GROWTH_BYTES, packedBytes * MAX_GROWTH);
      limits.sizeLimit = "1 GiB, and more than " + MAX_GROWTH + " times its own size";
    }
    return limits;
  }

  void add(String name, long bytes) {
    requireRoomFor(1);
    if (bytes < 0 || bytes > bytesLeft) {
      throw refusal("holds more than " + sizeLimit);
    }
    if (name.getBytes(UTF_8).length > MAX_PATH_BYTES
        || Splitter.on('/')
            .splitToStream(name)
            .anyMatch(part -> part.getBytes(UTF_8).length > MAX_NAME_BYTES)) {
      throw refusal(name, "whose path has more than 1,024 bytes, or a name of more than 255");
    }
    entries++;
    bytesLeft -= bytes;
  }

  void requireRoomFor(int more) {
    if (more > MAX_ENTRIES - entries) {
      throw refusal("holds more than 100,000 files and folders");
    }
  }

  FatalException refusal(String predicate) {
    return new FatalException(source + " " + predicate + ".");
  }

  FatalException refusal(String name, String fault) {
    return refusal("holds \"%s\", %s".formatted(Ascii.truncate(name, 200, "..."), fault));
  }
}
