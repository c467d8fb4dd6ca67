package io.kubemapreduce.crds.job;

import io.fabric8.kubernetes.api.model.apiextensions.v1.ValidationRule;
import io.fabric8.kubernetes.api.model.apiextensions.v1.ValidationRuleBuilder;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The CEL rules that compare a step with the others, or with the spec. The API server can only say
 * that they fail at {@code spec.steps}, so each message names the first step at fault.
 */
final class StepRules {
  /** CEL has no way to count through a list before Kubernetes 1.32. */
  private static final String INDEXES =
      IntStream.range(0, JobSpec.MAX_STEPS)
          .mapToObj(Integer::toString)
          .collect(Collectors.joining(",", "[", "]"));

  private static final String STEP = "self.steps[i]";

  private StepRules() {}

  /** Returns the rules, for the schema of the spec. */
  static List<ValidationRule> all() {
    String from = STEP + ".repeat.from";
    String hasFrom = "has(%s.repeat) && has(%s)".formatted(STEP, from);
    return List.of(
        refuse(isNameAmong("j < i", STEP + ".name"), Rules.UNIQUE_STEPS),
        refuse(namesNoEarlierStep("inputs"), Rules.EARLIER_INPUTS),
        refuse(namesNoEarlierStep("files"), Rules.EARLIER_FILES),
        refuse(hasFrom + " && !" + isNameAmong("j <= i", from), Rules.BACKWARD_LOOPS),
        refuse(
            "%s && %s.exists(end, end < i && has(self.steps[end].repeat) && %s)"
                .formatted(hasFrom, INDEXES, isNameAmong("j <= end", from)),
            Rules.SEPARATE_LOOPS),
        refuse("i == size(self.steps) - 1 && has(%s.output)".formatted(STEP), Rules.LAST_OUTPUT),
        refuse(
            ("%1$s.?reduce.?partitions.orValue(self.?reduce.?partitions.orValue(1)) == 0"
                    + " && has(%1$s.streaming) && (has(%1$s.streaming.combiner) || has(%1$s.streaming.reducer)"
                    + " || has(%1$s.streaming.aggregate) || has(%1$s.streaming.sort))")
                .formatted(STEP),
            Rules.MAP_ONLY_STEP),
        refuse(
            "%1$s && has(%2$s.output) && %2$s.output.?mode.orValue('create') != 'replace'"
                .formatted(JobSpec.IS_INCREMENTAL, STEP),
            Rules.INCREMENTAL_STEP_MODE));
  }

  private static String namesNoEarlierStep(String list) {
    return "has(%1$s.%2$s) && %1$s.%2$s.exists(item, has(item.step) && !%3$s)"
        .formatted(STEP, list, isNameAmong("j < i", "item.step"));
  }

  /** Whether a step whose index {@code j} is in the range has the name. */
  private static String isNameAmong(String range, String name) {
    return "%s.exists(j, %s && self.steps[j].name == %s)".formatted(INDEXES, range, name);
  }

  /** Takes what is wrong with the step whose index is {@code i}. */
  private static ValidationRule refuse(String fault, String message) {
    String test = "(i, i < size(self.steps) && " + fault + ")";
    return new ValidationRuleBuilder()
        .withRule("!has(self.steps) || !" + INDEXES + ".exists" + test)
        .withFieldPath(".steps")
        .withMessage(message)
        .withMessageExpression(
            "'%s' + self.steps[%s.filter%s[0]].name"
                .formatted(message + Rules.SEE_STEP, INDEXES, test))
        .build();
  }
}
