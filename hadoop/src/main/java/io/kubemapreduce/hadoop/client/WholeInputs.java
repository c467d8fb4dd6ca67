package io.kubemapreduce.hadoop.client;

import io.kubemapreduce.runtime.output.OutputFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.JobConf;

/** Refuses an input that is the output of a job of the engine's which has not finished. */
final class WholeInputs {
  /** Where MultipleInputs of each API lists its paths, as PATH;CLASS. */
  private static final List<String> MULTIPLE_INPUTS =
      List.of("mapreduce.input.multipleinputs.dir.formats", "mapred.input.dir.formats");

  private WholeInputs() {}

  /** Takes the outputs that this driver has made, and whose markers it is free to delete. */
  static void require(JobConf settings, Set<Path> finished) throws IOException {
    for (Path folder : foldersOf(settings)) {
      FileSystem files = folder.getFileSystem(settings);
      if (!finished.contains(folder)
          && files.exists(new Path(folder, OutputFolder.PRIVATE_FOLDER))
          && !files.exists(new Path(folder, OutputFolder.MARKER))) {
        throw new IOException(
            "The input %s has no _SUCCESS: the job that writes it has failed or still runs. To read it as it is, delete _kmr there."
                .formatted(folder));
      }
    }
  }

  private static Set<Path> foldersOf(JobConf settings) throws IOException {
    List<Path> patterns = new ArrayList<>(List.of(FileInputFormat.getInputPaths(settings)));
    for (String setting : MULTIPLE_INPUTS) {
      settings
          .getStringCollection(setting)
          .forEach(entry -> patterns.add(new Path(entry.replaceFirst(";.*", ""))));
    }
    Set<Path> folders = new LinkedHashSet<>();
    for (Path pattern : patterns) {
      FileSystem files = pattern.getFileSystem(settings);
      FileStatus[] matches = files.globStatus(pattern);
      for (FileStatus match : matches == null ? new FileStatus[0] : matches) {
        folders.add(
            files.makeQualified(
                match.isDirectory() ? match.getPath() : match.getPath().getParent()));
      }
    }
    return folders;
  }
}
