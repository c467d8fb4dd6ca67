package io.kubemapreduce.hadoop.fs;

import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Where this process's relative paths start. It outlasts a file system that the program closes. */
public final class Home {
  /** The system property that core-site.xml takes the default file system from. */
  public static final String DEFAULT_FILE_SYSTEM = "kmr.defaultFileSystem";

  private static volatile @Nullable Path folder;

  private Home() {}

  /** Holds for the file systems that are made from now on. */
  public static void set(Path given) {
    folder = given;
  }

  /** Starts a new file system in the folder, if that is one of its own. */
  static void enter(FileSystem files) {
    Path home = folder;
    if (home != null && files.getUri().resolve("/").equals(home.toUri().resolve("/"))) {
      files.setWorkingDirectory(home);
    }
  }
}
