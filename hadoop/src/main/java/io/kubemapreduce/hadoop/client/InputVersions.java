package io.kubemapreduce.hadoop.client;

import io.kubemapreduce.hadoop.task.Bundle;
import io.kubemapreduce.hadoop.task.SplitFiles;
import io.kubemapreduce.runtime.model.concurrent.Batches;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;

/** Finds the files that a job's splits read, and which version of each is there now. */
final class InputVersions {

  private InputVersions() {}

  /** Returns the versions in the order of their paths, unless some input has none. */
  static Optional<Map<String, String>> of(Bundle bundle, JobConf settings) throws IOException {
    Set<Path> files = new HashSet<>();
    for (TaskSplitMetaInfo split : bundle.readSplits(settings)) {
      List<Path> read = SplitFiles.of(bundle, split, settings);
      if (read.isEmpty()) {
        return Optional.empty();
      }
      files.addAll(read);
    }
    Map<String, String> versions = new ConcurrentSkipListMap<>();
    Batches.PARALLEL.forEach(
        List.copyOf(files),
        file ->
            versionOf(file, settings).ifPresent(version -> versions.put(file.toString(), version)));
    return versions.size() == files.size() ? Optional.of(versions) : Optional.empty();
  }

  private static Optional<String> versionOf(Path file, JobConf settings) throws IOException {
    FileStatus status;
    try {
      status = file.getFileSystem(settings).getFileStatus(file);
    } catch (FileNotFoundException madeUp) {
      // Formats that generate their records, such as RandomWriter's, name files that are not there.
      return Optional.empty();
    }
    if (status instanceof EtagSource tagged) {
      return Optional.ofNullable(tagged.getEtag()).filter(tag -> !tag.isEmpty());
    }
    return status.isFile() && status.getModificationTime() > 0
        ? Optional.of(status.getLen() + "@" + status.getModificationTime())
        : Optional.empty();
  }
}
