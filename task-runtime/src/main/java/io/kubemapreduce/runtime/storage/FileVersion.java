package io.kubemapreduce.runtime.storage;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32C;

/**
 * Tells a file that has only grown, as a log does, from one that was replaced or rewritten.
 *
 * <p>A version reads {@code identity@modified}. The identity is the inode and a checksum of the
 * first bytes, since a new file often gets the inode of the one just deleted.
 */
final class FileVersion {
  private static final int HEAD_BYTES = 1024;

  private FileVersion() {}

  static StoredFile describe(Location location, Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      long size = channel.size();
      return new StoredFile(location, size, identity(path, channel, size) + modified(path));
    }
  }

  static boolean isSameOrGrown(StoredFile listed, Path path, FileChannel channel)
      throws IOException {
    String identity = identity(path, channel, listed.size());
    if (listed.version().equals(identity + modified(path))) {
      return channel.size() >= listed.size();
    }
    return listed.version().startsWith(identity) && channel.size() > listed.size();
  }

  private static String identity(Path path, FileChannel channel, long size) throws IOException {
    CRC32C head = new CRC32C();
    head.update(Channels.newInputStream(channel).readNBytes((int) Math.min(size, HEAD_BYTES)));
    return Files.getAttribute(path, "unix:ino") + "-" + Long.toHexString(head.getValue()) + "@";
  }

  private static long modified(Path path) throws IOException {
    return Files.getLastModifiedTime(path).to(TimeUnit.MICROSECONDS);
  }
}
