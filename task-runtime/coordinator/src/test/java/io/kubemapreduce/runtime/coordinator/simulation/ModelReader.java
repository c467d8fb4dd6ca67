package io.kubemapreduce.runtime.coordinator.simulation;

import com.google.common.reflect.Reflection;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.storage.FileFinder;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.commit.OutputReader;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import java.io.IOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A later job's real search for its input, with time passing between its requests. */
final class ModelReader {
  static final String NO_FILES = "No files.";

  private static final List<String> PATHS =
      List.of("s3://results", "s3://results/out", "s3://results/*/part-*", "s3://results/out/*");

  enum Outcome {
    REFUSED_HALF_A_COMMIT,
    REFUSED_OTHERWISE,
    READ
  }

  private final FaultSimulation world;
  private final Fiber fiber = new Fiber();
  private boolean hasStarted;

  ModelReader(FaultSimulation world) {
    this.world = world;
  }

  void start() {
    hasStarted = true;
    fiber.start(() -> world.readings.add(read()));
  }

  boolean isOver() {
    return fiber.isOver();
  }

  void kill() {
    if (hasStarted) {
      fiber.kill();
    }
  }

  private Outcome read() {
    Store store =
        Reflection.newProxy(Store.class, (proxy, method, arguments) -> request(method, arguments));
    Location path = Location.parse(PATHS.get(world.random.nextInt(PATHS.size())));
    boolean wasWhole = world.invariants.isWhole();
    boolean wasHalf = world.invariants.isHalf();
    long startMillis = world.time.now();
    try {
      world.invariants.checkReading(filesIn(path, store));
      return Outcome.READ;
    } catch (FatalException | IOException e) {
      if (wasWhole) {
        world.invariants.checkRefusal(startMillis, e.getMessage());
      }
      return wasHalf ? Outcome.REFUSED_HALF_A_COMMIT : Outcome.REFUSED_OTHERWISE;
    }
  }

  /**
   * Where results are replaced, it may also read as {@code kmr cat} does, or as a job's files are.
   */
  private List<StoredFile> filesIn(Location path, Store store) throws IOException {
    OutputReader reader = new OutputReader(store, world::inAnyOrder, Duration.ZERO);
    Location folder = FaultSimulation.OUTPUT;
    return switch (world.reruns == null || !world.invariants.isWhole()
        ? 0
        : world.random.nextInt(4)) {
      case 1 -> {
        SuccessMarker marker =
            reader.marker(folder).orElseThrow(() -> new FatalException("No marker."));
        yield reader.filesOf(folder, marker, marker.files());
      }
      // A job's files are read as they are, and an empty folder is a missing one.
      case 2 ->
          Optional.of(reader.readWhole(folder, () -> FileFinder.find(store, folder)))
              .filter(files -> !files.isEmpty())
              .orElseThrow(() -> new FatalException(NO_FILES));
      default -> reader.find(path, none -> false);
    };
  }

  private Object request(Method method, Object[] arguments) throws ReflectiveOperationException {
    Object answer = method.invoke(world.store, arguments);
    if (world.random.nextInt(4) == 0) {
      world.time.after(world.random.nextInt(10_000), fiber::resume);
      fiber.pause();
    }
    return answer;
  }
}
