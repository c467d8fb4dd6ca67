package io.kubemapreduce.hadoop.fs;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * The local disk without the hidden .crc files, which cost more time than the data does. An output
 * of the engine's looks like Hadoop's: its private folder is hidden, and its marker is empty.
 */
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

  private static final class Disk extends RawLocalFileSystem {
    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
      InputResults.beforeLookingIn(locationOf(path));
      return Stream.of(super.listStatus(path))
          .filter(child -> !child.getPath().getName().equals(OutputFolder.PRIVATE_FOLDER))
          .toArray(FileStatus[]::new);
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      InputResults.beforeLookingIn(locationOf(path).parent());
      FileStatus real = super.getFileStatus(path);
      return isEnginesMarker(path)
          ? new FileStatus(
              0, false, 1, real.getBlockSize(), real.getModificationTime(), real.getPath())
          : real;
    }

    @Override
    public FSDataInputStream open(Path path, int bufferBytes) throws IOException {
      return isEnginesMarker(path)
          ? new FSDataInputStream(new EmptyInput())
          : super.open(path, bufferBytes);
    }

    private Location locationOf(Path path) {
      return Location.of(pathToFile(path).toPath());
    }

    private boolean isEnginesMarker(Path path) {
      return path.getName().equals(OutputFolder.MARKER)
          && pathToFile(path).isFile()
          && new File(pathToFile(path).getParentFile(), OutputFolder.PRIVATE_FOLDER).exists();
    }

    /** The distributed cache is in the process's working directory, wherever {@link Home} is. */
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
