package io.kubemapreduce.hadoop.task;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;

/** Finds the files that a split reads. */
public final class SplitFiles {
  /** What MultipleInputs of each API wraps a split in. Neither class is public. */
  private static final Set<String> TAGGED =
      Set.of(
          "org.apache.hadoop.mapreduce.lib.input.TaggedInputSplit",
          "org.apache.hadoop.mapred.lib.TaggedInputSplit");

  private SplitFiles() {}

  /** Returns none if it is not a split of files. */
  public static List<Path> of(Bundle bundle, TaskSplitMetaInfo split, JobConf settings) {
    try {
      return filesOf(bundle.readSplit(split, Object.class, settings));
    } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError e) {
      // A program's own split may be readable only in a task, which reports it if not.
      return List.of();
    }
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
}
