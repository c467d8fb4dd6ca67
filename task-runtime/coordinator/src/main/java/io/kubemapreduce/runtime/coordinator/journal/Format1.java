package io.kubemapreduce.runtime.coordinator.journal;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.google.common.base.Splitter;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.counter.HeavyKeys;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.TaskPolicy;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Translates the journals and histories of release 0.1.0, which knew one list of maps and one of
 * reduces. They did not say how many reduces there were, so a plan is translated only once all that
 * follows it has been read.
 */
final class Format1 {
  static final int FORMAT = 1;

  /** No plan has a program of this name, so such stages are never resumed. */
  private static final String PROGRAM = "format-1";

  private static final TaskPolicy ANY_POLICY = new TaskPolicy(Integer.MAX_VALUE, false, 0);

  private record Stored(List<OldEntry> entries) {}

  @JsonTypeInfo(
      use = JsonTypeInfo.Id.NAME,
      property = "type",
      visible = true,
      defaultImpl = Unchanged.class)
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Started.class, name = "started"),
    @JsonSubTypes.Type(value = Planned.class, name = "planned"),
    @JsonSubTypes.Type(value = Succeeded.class, name = "attemptSucceeded"),
    @JsonSubTypes.Type(value = Failed.class, name = "attemptFailed")
  })
  private sealed interface OldEntry {}

  private record Started(String instance, long atMillis) implements OldEntry {}

  private record Planned(List<Split> splits) implements OldEntry {}

  private record Succeeded(Result result, JournalEntry.AttemptSpan stay) implements OldEntry {}

  private record Failed(TaskFailure failure, JournalEntry.AttemptSpan stay) implements OldEntry {}

  /** The other kinds of entry are today's. */
  private record Unchanged(JournalEntry entry) implements OldEntry {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Unchanged {}
  }

  /** The digest was that of a map's output, or of a reducer's input. */
  private record Result(
      AttemptId attempt,
      Map<String, Long> counters,
      @Nullable Distance locality,
      long digest,
      long shuffleBytes,
      List<HeavyKeys.Key> heavyKeys,
      List<FinishedUpload> files) {}

  private final Location workFolder;
  private final Destination output;
  private final List<OldEntry> read = new ArrayList<>();

  /** Takes the folder as that of the job which wrote the files. */
  Format1(OutputFolder folder) {
    workFolder = folder.workFolder();
    output = new Destination(folder.location(), folder.job(), List.of(), Destination.Mode.CREATE);
  }

  void add(JournalCodec file) {
    read.addAll(file.read(Stored.class).entries());
  }

  /**
   * Returns the entries that have been added since the last call.
   *
   * @param knownReduces what a history's result says. A journal that has come to its commit names
   *     them all.
   */
  List<JournalEntry> drain(int knownReduces) {
    int reduces = read.stream().mapToInt(Format1::reducesShownBy).reduce(knownReduces, Math::max);
    List<JournalEntry> entries = new ArrayList<>();
    int epoch = 0;
    try {
      for (OldEntry entry : read) {
        entries.add(
            entry instanceof Started started
                ? new JournalEntry.Started(started.instance(), started.atMillis(), ++epoch)
                : translate(entry, reduces));
      }
    } catch (IllegalArgumentException impossible) {
      throw JournalCodec.damaged(workFolder, Causes.describe(impossible));
    }
    read.clear();
    return entries;
  }

  private JournalEntry translate(OldEntry entry, int reduces) {
    if (entry instanceof Planned plan) {
      Source splits = new Source.Splits(plan.splits().stream().map(Format1::translate).toList());
      return new JournalEntry.StagesAdded(
          Dataflow.mapReduce(
              1, splits, PROGRAM, new Sink.Shuffle(reduces, false), output, ANY_POLICY));
    }
    if (entry instanceof Succeeded success) {
      return new JournalEntry.AttemptSucceeded(translate(success.result()), success.stay());
    }
    return entry instanceof Failed failed
        ? new JournalEntry.AttemptFailed(failed.failure(), failed.stay())
        : ((Unchanged) entry).entry();
  }

  /** A Hadoop job's split named a file that had no copies. */
  private static Split translate(Split split) {
    return split.chunks().stream().allMatch(chunk -> chunk.file().copies().isEmpty())
        ? Split.opaque(split.length(), split.holders())
        : split;
  }

  private static TaskResult translate(Result old) {
    boolean isMap = old.attempt().task().isMap();
    return new TaskResult(
        old.attempt(),
        translate(old.counters()),
        old.locality(),
        isMap ? 0 : old.digest(),
        isMap ? old.digest() : 0,
        old.shuffleBytes(),
        old.heavyKeys(),
        old.files(),
        null);
  }

  /**
   * A program's counter was GROUP.NAME. Hadoop's had a tab after that dot, since its groups have
   * dots too.
   */
  private static CounterValues translate(Map<String, Long> counters) {
    Map<EngineCounter, Long> engine = new EnumMap<>(EngineCounter.class);
    Map<String, Map<String, Long>> user = new TreeMap<>();
    counters.forEach(
        (name, value) -> {
          List<String> parts =
              Splitter.on(name.contains(".\t") ? ".\t" : ".").limit(2).splitToList(name);
          if (parts.size() == 1) {
            engine.put(EngineCounter.valueOf(name), value);
          } else {
            user.computeIfAbsent(parts.get(0), first -> new TreeMap<>()).put(parts.get(1), value);
          }
        });
    return new CounterValues(engine, user);
  }

  /** Returns the fewest reduces that a job with this entry can have had. */
  private static int reducesShownBy(OldEntry entry) {
    if (entry instanceof Succeeded success) {
      return Math.max(
          reducesUpTo(success.result().attempt()), success.result().shuffleBytes() > 0 ? 1 : 0);
    }
    if (entry instanceof Failed failed) {
      return reducesUpTo(failed.failure().attempt());
    }
    return entry instanceof Unchanged other && other.entry() instanceof JournalEntry.OutputLost
        ? 1
        : 0;
  }

  private static int reducesUpTo(AttemptId attempt) {
    return attempt.task().isMap() ? 0 : attempt.task().index() + 1;
  }
}
