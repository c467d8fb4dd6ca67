package io.kubemapreduce.runtime.coordinator.simulation;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.kubemapreduce.runtime.coordinator.journal.HistoryFile;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;

/**
 * The jobs of a seed that replaces results, and the faults that matter only there. Two to four jobs
 * follow or race each other, and a coordinator may sleep from one commit into another.
 */
final class Reruns {
  private static final JobId OLD_JOB = new JobId("default", "job-uid-old", "uid-old");
  private static final long LONGEST_SLEEP_MILLIS = 300_000;

  final ReplaceInvariants invariants;

  private final FaultSimulation world;
  private final Random random;
  private final List<Sleeper> sleepers = new ArrayList<>();

  /** The uploads that the store has told each coordinator are pending. */
  private final SetMultimap<ModelCoordinator, Upload> trusted = HashMultimap.create();

  private record Sleeper(ModelJob job, Runnable wake) {}

  Reruns(FaultSimulation world) {
    this.world = world;
    random = world.random;
    invariants = new ReplaceInvariants(world.store, world.time);
  }

  void begin(long stepsSeed) {
    boolean hasOldResult = random.nextBoolean();
    if (hasOldResult) {
      putOldResult(FaultSimulation.OUTPUT);
      putOldResult(RandomSteps.EARLIER_OUTPUTS.child("a"));
    }
    ModelJob before = world.newJob(stepsSeed, modeOf(hasOldResult ? 8 : 2));
    world.time.after(0, before::start);
    for (int left = random.nextInt(1, 4); left > 0; left--) {
      ModelJob next =
          world.newJob(random.nextInt(3) == 0 ? stepsSeed : random.nextLong(), modeOf(8));
      startAfter(before, next);
      before = next;
    }
  }

  /** Whether any output is claimed. */
  boolean isInCommit() {
    return world.store.files.keySet().stream().anyMatch(key -> key.endsWith("/_kmr/commit"));
  }

  void notePending(ModelCoordinator asker, Upload upload) {
    trusted.put(asker, upload);
  }

  void noteDeath(ModelCoordinator coordinator) {
    trusted.removeAll(coordinator);
  }

  void noteLostUpload(Upload upload) {
    invariants
        .of(upload.target().parent())
        .noteLostUpload(
            upload.id(),
            trusted.entries().stream()
                .anyMatch(told -> told.getValue().equals(upload) && !told.getKey().isOver()));
  }

  /** Runs an action once, in the midst of some later commit, or else after a long time. */
  void wakeLater(ModelJob job, Runnable wake) {
    Sleeper sleeper = new Sleeper(job, wake);
    sleepers.add(sleeper);
    world.time.after(random.nextLong(LONGEST_SLEEP_MILLIS), () -> wake(sleeper));
  }

  /** Is called at each change that a job makes to the store in a commit. */
  void mayWakeSleeper(ModelJob writer) {
    for (Sleeper sleeper : sleepers) {
      if (random.nextInt(sleeper.job() == writer ? 50 : 12) == 0) {
        world.time.after(0, () -> wake(sleeper));
      }
    }
  }

  private void wake(Sleeper sleeper) {
    if (sleepers.remove(sleeper)) {
      sleeper.wake().run();
    }
  }

  private Destination.Mode modeOf(int oneCreateIn) {
    return random.nextInt(oneCreateIn) == 0 ? Destination.Mode.CREATE : Destination.Mode.REPLACE;
  }

  private void startAfter(ModelJob before, ModelJob next) {
    BooleanSupplier isDue =
        switch (random.nextInt(5)) {
          case 0 -> before::hasStarted;
          case 1 -> () -> before.holdsClaim() || before.isOver();
          default -> before::isOver;
        };
    world.time.repeat(
        250,
        () -> {
          if (!isDue.getAsBoolean()) {
            return true;
          }
          world.time.after(random.nextInt(2_000), next::start);
          return false;
        });
  }

  /**
   * Writes a result, with a kept output that has to go with it and a hidden file that has to stay.
   */
  private void putOldResult(Location folder) {
    MemoryStore store = world.store;
    OutputFolder output = new OutputFolder(store, folder, OLD_JOB, MemoryStore.IN_TURN);
    List<FinishedUpload> files = new ArrayList<>();
    for (int part = random.nextInt(4); part >= 0; part--) {
      Upload upload = store.begin(folder.child("part-r-0000" + part), folder);
      files.add(new FinishedUpload(upload, upload.id().length(), List.of("etag")));
    }
    try {
      output.publish(files, Map.of());
      new HistoryFile(output).create(Progress.of(Phase.SUCCEEDED, ""), List.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    store.create(folder.child("_kmr/kept/split/key"), new byte[1]);
    store.create(folder.child("_notes"), new byte[1]);
    invariants.startWith(folder, OLD_JOB.uid());
  }
}
