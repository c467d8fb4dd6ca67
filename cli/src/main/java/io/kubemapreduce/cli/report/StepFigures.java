package io.kubemapreduce.cli.report;

import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.state.StepTotals;
import io.kubemapreduce.runtime.model.counter.PassTotals;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Stage;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a step came to, over all rounds.
 *
 * @param millis of all its tasks together
 */
record StepFigures(
    long recordsIn,
    long recordsOut,
    long read,
    long shuffled,
    long passedOn,
    long written,
    long millis) {
  static StepFigures of(String step, History history, Dataflow dataflow) {
    StepTotals totals =
        history.steps().stream()
            .filter(each -> each.name().equals(step))
            .findFirst()
            .orElse(new StepTotals(step, PassTotals.NONE, PassTotals.NONE));
    boolean reduces =
        dataflow.stages().stream()
            .map(Stage::firstPass)
            .anyMatch(pass -> pass.step().equals(step) && pass.kind() == Pass.Kind.REDUCE);
    PassTotals last = reduces ? totals.reduces() : totals.maps();
    PassTotals both = totals.maps().plus(totals.reduces(), 1);
    return new StepFigures(
        totals.maps().recordsIn(),
        last.recordsOut(),
        both.bytesRead(),
        reduces ? totals.maps().bytesPassed() : 0,
        last.bytesPassed(),
        both.bytesWritten(),
        both.millis());
  }

  String records() {
    return "%s records in, %s out".formatted(Figures.count(recordsIn), Figures.count(recordsOut));
  }

  String bytes() {
    return Stream.of(
            Map.entry("read ", read),
            Map.entry("shuffled ", shuffled),
            Map.entry("passed on ", passedOn),
            Map.entry("wrote ", written))
        .filter(part -> part.getValue() > 0)
        .map(part -> part.getKey() + Figures.bytes(part.getValue()))
        .collect(Collectors.joining(", "));
  }
}
