package io.kubemapreduce.runtime.coordinator.state;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Which task has made each file of the outputs. Programs choose some of the names, and a commit can
 * publish neither two files of one name, nor a file and a folder.
 */
final class OutputNames {
  private static final Comparator<Location> BY_NAME =
      Comparator.comparing(Location::scheme)
          .thenComparing(Location::root)
          .thenComparing(Location::key);

  private final NavigableMap<Location, TaskState> makers = new TreeMap<>(BY_NAME);

  /** Gives a task the names of a result, in place of those of the one that it has so far. */
  void choose(TaskState task, TaskResult result) {
    if (task.chosen != null) {
      task.result().files().forEach(file -> makers.remove(file.upload().target(), task));
    }
    result.files().forEach(file -> makers.put(file.upload().target(), task));
  }

  /** Throws {@link FatalException} if a result's files clash with others, or with each other. */
  void requireFree(TaskState task, TaskResult result) {
    NavigableMap<Location, TaskState> own = new TreeMap<>(BY_NAME);
    for (FinishedUpload file : result.files()) {
      Location name = file.upload().target();
      requireFree(task, name, own, any -> true);
      // A result whose input has changed will be replaced, so its names are free.
      requireFree(task, name, makers, other -> other != task && other.isCurrent);
      own.put(name, task);
    }
  }

  private static void requireFree(
      TaskState task,
      Location name,
      NavigableMap<Location, TaskState> taken,
      Predicate<TaskState> counts) {
    // In this order, all that is in a folder lies between NAME/ and NAME0.
    List<Location> rivals =
        new ArrayList<>(
            taken.subMap(name.withKey(name.key() + "/"), name.withKey(name.key() + "0")).keySet());
    rivals.add(name);
    rivals.addAll(name.ancestors());
    for (Location rival : rivals) {
      TaskState maker = taken.get(rival);
      if (maker != null && counts.test(maker)) {
        throw clash(task, name, maker, rival);
      }
    }
  }

  private static FatalException clash(
      TaskState task, Location name, TaskState other, Location otherName) {
    String who = task == other ? "Task " + task : "Tasks " + other + " and " + task;
    String what =
        name.equals(otherName)
            ? "two files named " + name
            : "%s and %s, so one name would be a file and a folder".formatted(otherName, name);
    return new FatalException(
        "%s made %s. Give each file a name of its own, as with $KMR_TASK.".formatted(who, what));
  }
}
