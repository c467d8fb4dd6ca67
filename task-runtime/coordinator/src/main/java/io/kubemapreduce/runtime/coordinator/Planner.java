package io.kubemapreduce.runtime.coordinator;

import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.crds.installation.JobManifest;
import io.kubemapreduce.crds.job.ByteSize;
import io.kubemapreduce.crds.job.InputSpec;
import io.kubemapreduce.crds.job.PathSplitSize;
import io.kubemapreduce.runtime.coordinator.scheduler.Scheduler;
import io.kubemapreduce.runtime.engine.input.csv.CsvHeaders;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.input.source.InputOpener;
import io.kubemapreduce.runtime.engine.planning.InputLister;
import io.kubemapreduce.runtime.engine.planning.Samples;
import io.kubemapreduce.runtime.engine.planning.SplitCutter;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.CsvHeader;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.plan.Trial;
import io.kubemapreduce.runtime.model.sync.NodeView;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists a job's input and cuts it into splits. */
final class Planner {
  private static final long RETRY_MILLIS = 1_000;

  private final JobManifest job;
  private final Path baseDirectory;
  private final InputLister lister;
  private final InputOpener opener;
  private final SyncEndpoint endpoint;

  /** What one entry of {@code spec.input.paths} stands for. */
  private record Listed(List<InputFile> files, @Nullable CsvHeader firstHeader) {}

  Planner(
      JobManifest job,
      Path baseDirectory,
      InputLister lister,
      InputOpener opener,
      SyncEndpoint endpoint) {
    this.job = job;
    this.baseDirectory = baseDirectory;
    this.lister = lister;
    this.opener = opener;
    this.endpoint = endpoint;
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
      Listed listed =
          path.scheme() == Location.Scheme.NODE
              ? listOnAllNodes(path, format, waiting)
              : list(path, List.of(), format);
      cutter.useFirstHeader(listed.firstHeader());
      for (InputFile file : listed.files()) {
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

  private Listed list(Location path, List<String> nodes, InputFormat format) throws IOException {
    List<InputFile> files = lister.list(path, nodes);
    // A script never sees a header, so it relies on every file having its columns in one order.
    boolean matchesColumns =
        job.spec().streaming() != null && format.hasHeader() && files.size() > 1;
    return new Listed(
        files, matchesColumns ? CsvHeaders.firstOf(files, opener, format).orElse(null) : null);
  }

  /** Waits for as long as it takes, since leaving a node out would quietly drop its files. */
  private Listed listOnAllNodes(Location path, InputFormat format, Consumer<String> waiting)
      throws IOException {
    while (true) {
      SyncRequest cluster = endpoint.awaitCluster();
      if (cluster.abort()) {
        throw new FatalException(Scheduler.STOPPED);
      }
      try {
        Listed listed =
            list(
                path,
                cluster.nodes().stream().filter(NodeView::hasAgent).map(NodeView::name).toList(),
                format);
        waiting.accept("");
        return listed;
      } catch (IOException e) {
        waiting.accept(
            "Waiting to list " + path + " on every node, because " + Causes.describe(e) + ".");
        Threads.sleep(RETRY_MILLIS);
      }
    }
  }
}
