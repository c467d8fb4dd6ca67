package io.kubemapreduce.cli.report;

import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.plan.StageLabels;
import io.kubemapreduce.runtime.model.protocol.KeptOutput;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that has ended.
 *
 * @param step with its round, or nothing in a job without steps
 * @param failure why it left no result, or nothing
 * @param kept for a finished map of an incremental job
 */
record Attempt(
    AttemptId id,
    String step,
    JournalEntry.AttemptSpan span,
    Attempt.Kind kind,
    String failure,
    @Nullable KeptOutput kept) {
  /** What a colour stands for. */
  enum Kind {
    FAILED("failed"),
    LOST("lost with its pod, node or disk"),
    REMOTE("map, input from afar"),
    ZONE("map, input in its zone"),
    NODE("map, input on its node"),
    MAP("map"),
    REUSED("map, reused"),
    LATER("map of an earlier step's result"),
    REDUCE("reduce"),
    BOTH("reduce, then the next step's map"),
    PUBLISH("writing a loop's output");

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
        .entriesOf(JournalEntry.OutputLost.class)
        .forEach(loss -> lost.put(loss.attempt(), loss.reason()));
    Optional<Dataflow> steps = history.dataflowOfSteps();
    Function<AttemptId, String> stepOf =
        id -> steps.flatMap(dataflow -> StageLabels.of(dataflow, id.stage())).orElse("");
    List<Attempt> attempts = new ArrayList<>();
    for (JournalEntry entry : history.entries()) {
      if (entry instanceof JournalEntry.AttemptSucceeded success) {
        AttemptId id = success.result().attempt();
        Kind kind = lost.containsKey(id) ? Kind.LOST : kindOf(success.result(), steps);
        attempts.add(
            new Attempt(
                id,
                stepOf.apply(id),
                success.span(),
                kind,
                lost.getOrDefault(id, ""),
                success.result().kept()));
      } else if (entry instanceof JournalEntry.AttemptFailed failed) {
        TaskFailure failure = failed.failure();
        Kind kind = failure.blame().isReproducible() ? Kind.FAILED : Kind.LOST;
        attempts.add(
            new Attempt(
                failure.attempt(),
                stepOf.apply(failure.attempt()),
                failed.span(),
                kind,
                failure.message(),
                null));
      }
    }
    return attempts;
  }

  boolean hasResult() {
    return kind != Kind.FAILED && kind != Kind.LOST;
  }

  /** Returns a sentence to append on why a map was not reused, or nothing. */
  String whyItRan() {
    return kept == null || kept.use() == KeptOutput.Use.REUSED
        ? ""
        : ". It ran " + Reuse.whyItRan(kept) + ".";
  }

  long millis() {
    return Math.max(0, span.endMillis() - span.startMillis());
  }

  private static Kind kindOf(TaskResult result, Optional<Dataflow> steps) {
    if (result.isReused()) {
      return Kind.REUSED;
    }
    Distance locality = result.locality();
    if (locality == null) {
      return steps
          .flatMap(dataflow -> dataflow.stage(result.attempt().stage()))
          .map(Attempt::kindOf)
          .orElse(result.attempt().task().isMap() ? Kind.MAP : Kind.REDUCE);
    }
    return switch (locality) {
      case NODE -> Kind.NODE;
      case ZONE -> Kind.ZONE;
      case CROSS_ZONE -> Kind.REMOTE;
    };
  }

  /** With steps, a task's id tells the pod that ran it, and not what it did. */
  private static Kind kindOf(Stage stage) {
    return switch (stage.firstPass().kind()) {
      case MAP -> stage.source() instanceof Source.Result ? Kind.LATER : Kind.MAP;
      case REDUCE -> stage.passes().size() == 1 ? Kind.REDUCE : Kind.BOTH;
      case PUBLISH -> Kind.PUBLISH;
    };
  }
}
