package io.kubemapreduce.runtime.runner.hadoop;

import io.kubemapreduce.runtime.model.failure.FatalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps the files of a bundle's distributed cache read-only, as YARN does, since all attempts share
 * them. No permission stops root, so a write is also looked for.
 */
final class CacheSeal {
  /** Long past, so that even a write within the clock tick of the sealing changes it. */
  private static final FileTime SEALED = FileTime.from(Instant.parse("2000-01-01T00:00:00Z"));

  private final Path cache;
  private final List<Path> files;

  CacheSeal(Path bundle) throws IOException {
    cache = bundle.resolve(Bundles.LINKS);
    try (Stream<Path> all = Files.exists(cache) ? Files.walk(cache) : Stream.empty()) {
      files = all.filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)).toList();
    }
    for (Path file : files) {
      Files.setLastModifiedTime(file, SEALED);
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r-xr-xr-x"));
    }
  }

  void requireUnbroken() throws IOException {
    for (Path file : files) {
      if (!Files.exists(file) || !Files.getLastModifiedTime(file).equals(SEALED)) {
        throw new FatalException(
            "A task has changed %s in the distributed cache, which all tasks share; let it write to a copy."
                .formatted(cache.relativize(file)));
      }
    }
  }
}
