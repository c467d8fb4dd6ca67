package io.kubemapreduce.hadoop.fs;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The local disk without the hidden .crc files, which cost more time than the data does. */
public final class PlainLocalFileSystem extends LocalFileSystem {
  public PlainLocalFileSystem() {
    super(new Disk());
    setWriteChecksum(false);
    setVerifyChecksum(false);
  }

  @Override
  public void initialize(URI name, Configuration settings) throws IOException {
    super.initialize(name, settings);
    Home.enter(this);
  }

  /** The distributed cache is in the process's working directory, wherever {@link Home} is. */
  private static final class Disk extends RawLocalFileSystem {
    @Override
    public File pathToFile(Path path) {
      String name = path.toUri().getPath();
      boolean isNearby =
          !path.isAbsolute()
              && !name.isEmpty()
              && !name.startsWith("..")
              && new File(name).exists();
      return isNearby ? new File(name).getAbsoluteFile() : super.pathToFile(path);
    }
  }
}
