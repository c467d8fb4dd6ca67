package io.kubemapreduce.runtime.coordinator;

import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.crds.job.ByteSize;
import io.kubemapreduce.crds.job.InputSpec;
import io.kubemapreduce.crds.job.PathSplitSize;
import io.kubemapreduce.crds.pod.JobManifest;
import io.kubemapreduce.crds.sync.NodeView;
import io.kubemapreduce.crds.sync.SyncRequest;
import io.kubemapreduce.runtime.coordinator.core.Scheduler;
import io.kubemapreduce.runtime.input.InputFile;
import io.kubemapreduce.runtime.input.InputFormat;
import io.kubemapreduce.runtime.input.InputLister;
import io.kubemapreduce.runtime.input.Samples;
import io.kubemapreduce.runtime.input.Split;
import io.kubemapreduce.runtime.input.SplitCutter;
import io.kubemapreduce.runtime.storage.Location;
import io.kubemapreduce.runtime.task.Causes;
import io.kubemapreduce.runtime.task.FatalException;
import io.kubemapreduce.runtime.task.Threads;
import io.kubemapreduce.runtime.task.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Lists a job's input and cuts it into splits. */
final class Planner {
  private static final long RETRY_MILLIS = 1_000;

  private final JobManifest job;
  private final Path baseDirectory;
  private final InputLister lister;
  private final OperatorDesk desk;

  Planner(JobManifest job, Path baseDirectory, InputLister lister, OperatorDesk desk) {
    this.job = job;
    this.baseDirectory = baseDirectory;
    this.lister = lister;
    this.desk = desk;
  }

  /** Takes a listener for what the planning is waiting for. */
  List<Split> plan(Trial trial, Consumer<String> waiting) throws IOException {
    InputSpec input = job.spec().requiredInput();
    InputFormat format = InputFormat.planned(input);
    Map<String, ByteSize> splitSizes = splitSizes(input);
    SplitCutter cutter = new SplitCutter();
    for (String text : input.paths()) {
      Location path = Location.parse(text, baseDirectory);
      long splitBytes =
          splitSizes
              .getOrDefault(text, requireNonNullElse(input.splitSize(), job.defaultSplitSize()))
              .bytes();
      for (InputFile file :
          path.scheme() == Location.Scheme.NODE
              ? listOnAllNodes(path, waiting)
              : lister.list(path, List.of())) {
        if (format.canSplit(file.location())) {
          cutter.add(file, splitBytes);
        } else {
          cutter.addWhole(file, splitBytes);
        }
      }
    }
    return trial.equals(Trial.NONE) ? cutter.splits() : Samples.of(cutter.splits(), format, trial);
  }

  private static Map<String, ByteSize> splitSizes(InputSpec input) {
    Map<String, ByteSize> sizes = new HashMap<>();
    for (PathSplitSize entry : input.splitSizesOrDefault()) {
      if (!input.paths().contains(entry.path()) || sizes.put(entry.path(), entry.size()) != null) {
        throw new FatalException(
            "spec.input.splitSizes names "
                + entry.path()
                + " twice, or spec.input.paths lacks it.");
      }
    }
    return sizes;
  }

  /** Waits for as long as it takes, since leaving a node out would quietly drop its files. */
  private List<InputFile> listOnAllNodes(Location path, Consumer<String> waiting)
      throws IOException {
    while (true) {
      SyncRequest cluster = desk.awaitCluster();
      if (cluster.abort()) {
        throw new FatalException(Scheduler.STOPPED);
      }
      try {
        List<InputFile> files =
            lister.list(
                path,
                cluster.nodes().stream().filter(NodeView::hasAgent).map(NodeView::name).toList());
        waiting.accept("");
        return files;
      } catch (IOException e) {
        waiting.accept(
            "Waiting to list " + path + " on every node, because " + Causes.describe(e) + ".");
        Threads.sleep(RETRY_MILLIS);
      }
    }
  }
}
