package io.kubemapreduce.runtime.engine.program.directory;

import java.nio.file.attribute.FileTime;
import java.time.Instant;

/**
 * Something in a directory or an archive.
 *
 * @param name its path below the top, as the source spells it
 * @param size of a file, and otherwise 0
 * @param target where a link leads, and otherwise empty
 */
record Entry(String name, Entry.Kind kind, int mode, FileTime modified, long size, String target) {
  /** For a source that has no modes, so that its scripts can be run. */
  static final int DEFAULT_MODE = 0755;

  /** Long past, so that even a write within the clock tick of a copy changes it. */
  static final FileTime DEFAULT_TIME = FileTime.from(Instant.parse("2000-01-01T00:00:00Z"));

  enum Kind {
    FILE,
    DIRECTORY,
    SYMBOLIC_LINK,
    HARD_LINK,
    /** A device, a pipe or a socket. */
    SPECIAL
  }
}
