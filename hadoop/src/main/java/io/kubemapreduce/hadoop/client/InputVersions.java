package io.kubemapreduce.hadoop.client;

import io.kubemapreduce.hadoop.task.Bundle;
import io.kubemapreduce.runtime.model.concurrent.Batches;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.reflect.Method;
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
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;

/** Finds the files that a job's splits read, and which version of each is there now. */
final class InputVersions {
  /** What MultipleInputs of each API wraps a split in. Neither class is public. */
  private static final Set<String> TAGGED =
      Set.of(
          "org.apache.hadoop.mapreduce.lib.input.TaggedInputSplit",
          "org.apache.hadoop.mapred.lib.TaggedInputSplit");

  private InputVersions() {}

  /** Returns the versions in the order of their paths, unless some input has none. */
  static Optional<Map<String, String>> of(Bundle bundle, JobConf settings) throws IOException {
    Set<Path> files = new HashSet<>();
    for (TaskSplitMetaInfo split : bundle.readSplits(settings)) {
      List<Path> read;
      try {
        read = filesOf(bundle.readSplit(split, Object.class, settings));
      } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError e) {
        // A program's own split may be readable only in a task, which reports it if not.
        return Optional.empty();
      }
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

  private static List<Path> filesOf(Object split) throws ReflectiveOperationException {
    if (TAGGED.contains(split.getClass().getName())) {
      Method inner = split.getClass().getMethod("getInputSplit");
      inner.setAccessible(true);
      return filesOf(inner.invoke(split));
    }
    if (split instanceof FileSplit file) {
      return List.of(file.getPath());
    }
    if (split instanceof org.apache.hadoop.mapred.FileSplit file) {
      return List.of(file.getPath());
    }
    return split instanceof CombineFileSplit several ? List.of(several.getPaths()) : List.of();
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
