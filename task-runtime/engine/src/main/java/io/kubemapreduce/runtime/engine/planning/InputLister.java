package io.kubemapreduce.runtime.engine.planning;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Dataset;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.storage.FileVersion;
import io.kubemapreduce.runtime.storage.commit.OutputPlacement;
import io.kubemapreduce.runtime.storage.commit.OutputReaders;
import java.io.IOException;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the files that a path names, in a store or on all the nodes.
 *
 * @param datasets those that the job may read
 * @param outputs the job's own
 */
record InputLister(
    OutputReaders readers, NodeFiles nodeFiles, List<Dataset> datasets, List<Destination> outputs) {
  private static final int NODES_AT_ONCE = 32;

  /** Returns at least one file. A dataset is listed only if every one of the nodes answers. */
  List<InputFile> list(Location path, List<String> nodes) throws IOException {
    List<InputFile> files =
        path.scheme() == Location.Scheme.NODE
            ? listDataset(path, nodes)
            : listStore(path).stream().map(file -> InputFile.of(file, null)).toList();
    if (files.isEmpty()) {
      throw new FatalException(
          "The input " + path + " does not exist, or has no files other than hidden ones.");
    }
    return files;
  }

  private List<StoredFile> listStore(Location path) throws IOException {
    List<Location> folders = Lists.transform(outputs, Destination::folder);
    for (Location output : folders) {
      OutputPlacement.requireOutside(path, output);
    }
    List<StoredFile> files = readers.of(path).find(path, folders::contains);
    for (Destination output : outputs) {
      if (output.replaces()) {
        OutputPlacement.requireNoneIn(output.folder(), files);
      }
    }
    return files;
  }

  private List<InputFile> listDataset(Location path, List<String> nodes) throws IOException {
    Dataset dataset =
        datasets.stream()
            .filter(candidate -> candidate.name().equals(path.root()))
            .findFirst()
            .orElseThrow(
                () ->
                    new FatalException(
                        "The dataset "
                            + path.root()
                            + " does not exist, or is not open to this namespace; an administrator declares datasets in the installation's settings."));
    List<List<InputFile>> byNode =
        Threads.all(
            "list", NODES_AT_ONCE, nodes.stream().sorted().map(node -> () -> listNode(node, path)));
    Stream<InputFile> all = byNode.stream().flatMap(List::stream);
    if (!dataset.replicated()) {
      return all.toList();
    }
    return List.copyOf(
        all.collect(
                Collectors.toMap(
                    file -> file.location().key(),
                    file -> file,
                    InputLister::joinCopies,
                    TreeMap::new))
            .values());
  }

  private List<InputFile> listNode(String node, Location path) throws IOException {
    return nodeFiles.find(node, path).stream().map(file -> InputFile.of(file, node)).toList();
  }

  private static InputFile joinCopies(InputFile one, InputFile other) {
    if (one.size() != other.size()) {
      throw new FatalException(
          "The copies of %s differ: it has %d bytes on %s and %d on %s."
              .formatted(
                  one.location(),
                  one.size(),
                  one.holders().get(0),
                  other.size(),
                  other.holders().get(0)));
    }
    if (FileVersion.differAtAnEnd(one.copies().get(0).version(), other.copies().get(0).version())) {
      throw new FatalException(
          "The copies of %s differ: it has other bytes on %s than on %s."
              .formatted(one.location(), one.holders().get(0), other.holders().get(0)));
    }
    return new InputFile(
        one.location(),
        one.size(),
        Stream.concat(one.copies().stream(), other.copies().stream()).toList());
  }
}
