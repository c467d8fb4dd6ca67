package io.kubemapreduce.hadoop.task;

import io.kubemapreduce.runtime.engine.output.TaskOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * The output folder that an attempt is given where the engine commits. It is on the local disk, and
 * whatever the attempt's committer leaves there becomes its uploads, so any output format will do.
 *
 * <p>Its path ends as the real one does, because tasks derive names and other paths from it.
 */
final class PrivateOutput {
  private final JobConf settings;
  private final org.apache.hadoop.fs.Path real;
  private final Path root;
  private final Path folder;

  /** Points the settings at a new folder, below one that stands for the file system's root. */
  PrivateOutput(JobConf settings, Path root) throws IOException {
    this.settings = settings;
    this.root = root;
    org.apache.hadoop.fs.Path given =
        new org.apache.hadoop.fs.Path(settings.get(FileOutputFormat.OUTDIR));
    real = given.getFileSystem(settings).makeQualified(given);
    folder = Files.createDirectories(Path.of(root.toString(), real.toUri().getPath()));
    settings.set(FileOutputFormat.OUTDIR, Bundle.local(folder).toString());
    settings.setInt(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 2);
  }

  void upload(TaskOutput output) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        if (!file.startsWith(folder)) {
          // It is beside the output, and so outside the commit, as on YARN.
          real.getFileSystem(settings)
              .copyFromLocalFile(
                  Bundle.local(file),
                  new org.apache.hadoop.fs.Path(
                      real,
                      new org.apache.hadoop.fs.Path(null, null, "/" + root.relativize(file))));
        } else if (!file.startsWith(folder.resolve(FileOutputCommitter.PENDING_DIR_NAME))) {
          output.copy(folder.relativize(file).toString(), file);
        }
      }
    }
  }
}
