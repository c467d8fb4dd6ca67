package io.kubemapreduce.hadoop.fs;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Where this process's relative paths start. It outlasts a file system that the program closes. */
public final class Home {
  private static volatile @Nullable Path folder;

  private Home() {}

  public static void set(Path given, Configuration settings) throws IOException {
    folder = given;
    given.getFileSystem(settings).setWorkingDirectory(given);
  }

  /** Starts a new file system in the folder, if that is one of its own. */
  static void enter(FileSystem files) {
    Path home = folder;
    if (home != null && files.getUri().resolve("/").equals(home.toUri().resolve("/"))) {
      files.setWorkingDirectory(home);
    }
  }
}
