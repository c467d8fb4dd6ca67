package io.kubemapreduce.cli.report;

import io.kubemapreduce.runtime.coordinator.History;
import io.kubemapreduce.runtime.coordinator.core.Entry;
import io.kubemapreduce.runtime.protocol.TaskFailure;
import io.kubemapreduce.runtime.protocol.TaskResult;
import io.kubemapreduce.runtime.task.AttemptId;
import io.kubemapreduce.runtime.task.Distance;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An attempt that has ended.
 *
 * @param failure why it left no result, or nothing
 */
record Attempt(AttemptId id, Entry.Stay stay, Attempt.Kind kind, String failure) {
  /** What a colour stands for. */
  enum Kind {
    FAILED("failed"),
    LOST("lost with its pod, node or disk"),
    REMOTE("map, input from afar"),
    ZONE("map, input in its zone"),
    NODE("map, input on its node"),
    MAP("map"),
    REDUCE("reduce");

    private final String label;

    Kind(String label) {
      this.label = label;
    }

    String label() {
      return label;
    }
  }

  /** Returns a job's attempts in the order of their ends. */
  static List<Attempt> in(History history) {
    Map<AttemptId, String> lost = new HashMap<>();
    history
        .entriesOf(Entry.OutputLost.class)
        .forEach(loss -> lost.put(loss.attempt(), loss.reason()));
    List<Attempt> attempts = new ArrayList<>();
    for (Entry entry : history.entries()) {
      if (entry instanceof Entry.AttemptSucceeded success) {
        AttemptId id = success.result().attempt();
        Kind kind = lost.containsKey(id) ? Kind.LOST : kindOf(success.result());
        attempts.add(new Attempt(id, success.stay(), kind, lost.getOrDefault(id, "")));
      } else if (entry instanceof Entry.AttemptFailed failed) {
        TaskFailure failure = failed.failure();
        Kind kind = failure.blame().isJobsOwn() ? Kind.FAILED : Kind.LOST;
        attempts.add(new Attempt(failure.attempt(), failed.stay(), kind, failure.message()));
      }
    }
    return attempts;
  }

  boolean hasResult() {
    return kind != Kind.FAILED && kind != Kind.LOST;
  }

  long millis() {
    return Math.max(0, stay.endMillis() - stay.startMillis());
  }

  private static Kind kindOf(TaskResult result) {
    Distance locality = result.locality();
    if (locality == null) {
      return result.attempt().task().isMap() ? Kind.MAP : Kind.REDUCE;
    }
    return switch (locality) {
      case NODE -> Kind.NODE;
      case ZONE -> Kind.ZONE;
      case CROSS_ZONE -> Kind.REMOTE;
    };
  }
}
