package io.kubemapreduce.runtime.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.input.SkipLog;
import io.kubemapreduce.runtime.engine.kept.KeptFile;
import io.kubemapreduce.runtime.engine.kept.KeptMap;
import io.kubemapreduce.runtime.engine.output.FileTarget;
import io.kubemapreduce.runtime.engine.output.HeldFiles;
import io.kubemapreduce.runtime.engine.output.UploadRegistry;
import io.kubemapreduce.runtime.engine.output.Uploads;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.CsvHeader;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Part;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.Facet;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.pod.PodContract;
import io.kubemapreduce.runtime.model.protocol.AssignedPass;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.KeptOutput;
import io.kubemapreduce.runtime.storage.CommitConflictException;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.storage.commit.KeptOutputs;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a map of an incremental job the output that an earlier run has kept, or else runs it and
 * keeps its own. Either way its files reach the output from this machine's disk, by the same steps.
 */
final class MapKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(MapKeeper.class);
  private static final int KEY_DIGITS = 32;
  private static final int UPLOADS_AT_ONCE = 8;

  /** Failed runs may have left any number for one split, and these only serve to give a reason. */
  private static final int MAX_COMPARED = 4;

  private final Assignment assignment;
  private final AssignedPass work;
  private final Stores stores;
  private final UploadRegistry registry;
  private final Scratch scratch;
  private final Counters counters;
  private final KeptOutputs kept;
  private final Map<Facet, String> facets;
  private final String split;
  private final String key;
  private KeptOutput.Use use = KeptOutput.Use.NOT_KEPT;
  private List<Facet> changes = List.of();

  /**
   * Takes a digest of all the files that the program gets, and the folders from which the split's
   * paths may name columns.
   */
  MapKeeper(
      Assignment assignment,
      String files,
      List<Location> roots,
      Stores stores,
      UploadRegistry registry,
      SortSpace space) {
    this.assignment = assignment;
    this.stores = stores;
    this.registry = registry;
    work = assignment.passes().get(0);
    scratch = space.scratch();
    counters = space.counters();
    kept = new KeptOutputs(OutputFolder.of(assignment.jobOutput(), stores));
    split = assignment.splitName().orElseThrow();
    facets = facetsOf(files, roots);
    // Whether the form of the output's files counts shows only once the map has run.
    key =
        Json.digest(Maps.filterKeys(facets, facet -> facet != Facet.OUTPUT))
            .substring(0, KEY_DIGITS);
  }

  /** Takes a way to run the map that holds its files. */
  PassRunner.Outcome reuseOr(Operation<PassRunner.Outcome> mapping) throws IOException {
    KeptMap map = find().orElse(null);
    if (map != null) {
      use = KeptOutput.Use.REUSED;
      counters.addAll(map.counters());
      counters.add(EngineCounter.MAPS_REUSED, 1);
    } else {
      PassRunner.Outcome made = mapping.run();
      map =
          new KeptMap(
              facets,
              work.partName(),
              counters.snapshot().ofData(),
              made.run().orElse(null),
              Lists.transform(made.files(), HeldFiles.File::of));
      keep(map);
    }
    return new PassRunner.Outcome(Optional.ofNullable(map.run()), upload(map));
  }

  KeptOutput outcome() {
    return new KeptOutput(split + "/" + key, use, changes);
  }

  private Map<Facet, String> facetsOf(String files, List<Location> roots) {
    Split input = requireNonNull(assignment.split());
    CsvHeader header = input.firstHeader();
    Map<Facet, String> all = new EnumMap<>(requireNonNull(assignment.keptBy()));
    all.put(
        Facet.INPUT,
        Json.digest(
            split,
            input.chunks(),
            header == null ? null : header.names(),
            roots.stream()
                .filter(
                    root ->
                        input.chunks().stream()
                            .anyMatch(chunk -> root.contains(chunk.file().location())))
                .toList()));
    all.put(Facet.FILES, files);
    all.compute(
        Facet.PROGRAM,
        (facet, planned) -> Json.digest(planned, assignment.attempt().stage().round()));
    all.compute(Facet.PARTITIONING, (facet, planned) -> Json.digest(planned, work.pass().sink()));
    // An upgrade may replace the workers of a job that an older engine has planned.
    all.compute(Facet.ENGINE, (facet, planned) -> Json.digest(planned, PodContract.PROTOCOL));
    if (holdsFilesInRun()) {
      all.compute(Facet.OUTPUT, (facet, planned) -> Json.digest(planned, work.partName()));
    }
    return all;
  }

  private boolean holdsFilesInRun() {
    return work.pass().sink() instanceof Sink.Result result && result.holdsFiles();
  }

  /** Returns the output that serves, and otherwise notes why none does. */
  private Optional<KeptMap> find() throws IOException {
    try {
      List<StoredFile> all = kept.of(split);
      List<StoredFile> exact =
          all.stream().filter(file -> file.location().name().equals(key)).toList();
      for (StoredFile candidate : Iterables.limit(exact.isEmpty() ? all : exact, MAX_COMPARED)) {
        try (InputStream stored = kept.open(candidate)) {
          KeptFile file = new KeptFile(stored);
          List<Facet> differences = differencesFrom(file);
          if (!exact.isEmpty() && differences.stream().anyMatch(facet -> facet != Facet.OUTPUT)) {
            throw new IOException("it is not the output that its name stands for");
          }
          if (differences.isEmpty() && !exact.isEmpty()) {
            return Optional.of(file.copyTo(scratch));
          }
          if (!differences.isEmpty()
              && (changes.isEmpty() || differences.size() < changes.size())) {
            use = KeptOutput.Use.CHANGED;
            changes = differences;
          }
        }
      }
    } catch (IOException | FatalException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw Threads.interrupted();
      }
      LOG.warn(
          "The kept output of {} cannot be read, so the map runs: {}",
          assignment.split(),
          Causes.describe(e));
      use = KeptOutput.Use.DAMAGED;
      changes = List.of();
    }
    return Optional.empty();
  }

  private List<Facet> differencesFrom(KeptFile file) {
    return Stream.of(Facet.values())
        .filter(facet -> facet != Facet.OUTPUT || file.hasFiles() || holdsFilesInRun())
        .filter(facet -> !Objects.equals(facets.get(facet), file.facets().get(facet)))
        .toList();
  }

  private void keep(KeptMap map) throws IOException {
    Store store = kept.output().store();
    Upload upload = registry.registerOrAbort(kept.begin(outcome().name()), store);
    try (UploadStream stream = store.write(upload, scratch)) {
      KeptFile.write(map, stream);
      store.replace(stream.finish());
    } catch (CommitConflictException | FileSystemException e) {
      // Another attempt was keeping the same, or something else has the name.
      LOG.warn(
          "The output of {} may not have been kept: {}", assignment.split(), Causes.describe(e));
    }
  }

  private List<FinishedUpload> upload(KeptMap map) throws IOException {
    return Threads.all(
        "copy",
        UPLOADS_AT_ONCE,
        map.files().stream().map(file -> () -> upload(file, map.partName())));
  }

  private FinishedUpload upload(HeldFiles.File file, String keptPartName) throws IOException {
    String name = file.name();
    boolean isSkipList = name.startsWith(SkipLog.FOLDER + "/");
    if (!isSkipList && !Part.OWN_FILE.equals(file.part())) {
      // A part file has its task's number, which follows the files before the split.
      int start = name.lastIndexOf('/') + 1;
      name =
          name.substring(0, start)
              + work.partName()
              + name.substring(start + keptPartName.length());
    }
    Destination output = isSkipList ? assignment.jobOutput() : work.output();
    FileTarget target =
        output == null
            ? PassRunner.NO_OUTPUT
            : new Uploads(OutputFolder.of(output, stores), registry, scratch);
    if (!isSkipList) {
      target.checkNamed(name);
    }
    FinishedUpload upload = target.copy(name, file.content());
    counters.noteProgress();
    return upload.as(file.part());
  }
}
