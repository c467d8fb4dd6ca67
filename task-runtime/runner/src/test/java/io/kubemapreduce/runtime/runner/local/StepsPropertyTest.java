package io.kubemapreduce.runtime.runner.local;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.plan.JobPlan;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs random graphs of steps, and each of their steps and rounds as jobs of their own. Every
 * reducer shows the order of its lines, and every mapper what its file held.
 */
class StepsPropertyTest {
  private static final int SEEDS = Integer.getInteger("seeds", 16);
  private static final List<String> FILES = List.of("in0", "in1");

  /** Each gives a key and one more field. The last reads the step's file, if it has one. */
  private static final List<String> MAPPERS =
      List.of(
          "cat",
          "awk -F'\\t' '{ print $2 % 7 \"\\t\" $1 }'",
          "awk -F'\\t' '$2 % 3'",
          "awk -F'\\t' -v n=$(cat table 2>/dev/null | sort | cksum | cut -c1-3) '{ print $1 \"\\t\" ($2 + n) % 1000 }'");

  private static final String REDUCER =
      "awk -F'\\t' '$1 \"\" != key { key = $1 \"\"; n = 0 } { n = (31 * n + $2) % 1000; print $1 \"\\t\" n }'";

  /** An input names a file or a step. */
  private record Input(String source, String mapper) {}

  private record Step(
      String name,
      List<Input> inputs,
      String table,
      int partitions,
      boolean isInOrder,
      boolean isPublished,
      Step from,
      int rounds) {}

  @TempDir private Path directory;
  private JobRunner runner;
  private int jobs;

  static IntStream seeds() {
    return IntStream.range(0, SEEDS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void givesTheLinesOfItsStepsRunAsSeparateJobs(int seed) throws Exception {
    runner = new JobRunner(directory);
    Random random = new Random(seed * 7919L);
    for (String file : FILES) {
      runner.write(
          file,
          JobRunner.lines(
              random
                  .ints(20 + random.nextInt(40), 0, 1000)
                  .mapToObj(value -> random.nextInt(12) + "\t" + value)));
    }
    List<Step> steps = randomSteps(random);
    Step last = steps.get(steps.size() - 1);
    String yaml =
        "input: null\nsteps:\n"
            + JobRunner.lines(
                steps.stream()
                    .map(step -> "  - " + yamlOf(step, step != last && step.isPublished())));

    // The plan is a cluster's, so that rounds are saved too.
    JobPlan plan =
        runner
            .settings()
            .compilerOf(JobRunner.spec(yaml))
            .plan(/* saveEvery= */ 1 + random.nextInt(2));
    Progress end = runner.prepare(yaml, 64 << 10).run((unused, planner) -> plan, progress -> {});

    assertThat(end.phase()).as(yaml + end.message()).isEqualTo(Phase.SUCCEEDED);
    Map<String, String> expected = runSeparately(steps);
    for (Step step : steps) {
      if (step == last || step.isPublished()) {
        String folder = step == last ? "out" : "out-" + step.name();
        assertThat(linesOf(folder))
            .as("%s of%n%s", step.name(), yaml)
            .containsExactlyInAnyOrderElementsOf(linesOf(expected.get(step.name())));
        assertThat(runner.filesIn(folder))
            .allMatch(name -> name.matches("part-.*|_SUCCESS|_kmr/.*/history"));
      }
    }
  }

  private static List<Step> randomSteps(Random random) {
    List<Step> steps = new ArrayList<>();
    List<String> sources = new ArrayList<>(FILES);
    int firstAfterLoop = 0;
    for (int index = 0, count = 2 + random.nextInt(4); index < count; index++) {
      // Half of all inputs are the step before.
      List<Input> inputs =
          Stream.generate(
                  () ->
                      new Input(
                          sources.get(
                              Math.min(random.nextInt(2 * sources.size()), sources.size() - 1)),
                          MAPPERS.get(random.nextInt(MAPPERS.size()))))
              .limit(Math.max(1, random.nextInt(4)))
              .toList();
      String table =
          index > 0 && random.nextInt(3) == 0 ? steps.get(random.nextInt(index)).name() : null;
      int rounds = random.nextInt(3) == 0 ? 1 + random.nextInt(3) : 0;
      int from = firstAfterLoop + random.nextInt(index + 1 - firstAfterLoop);
      steps.add(
          new Step(
              "s" + index,
              inputs,
              table,
              random.nextInt(4),
              random.nextInt(4) == 0,
              random.nextBoolean(),
              rounds > 0 && from < index ? steps.get(from) : null,
              rounds));
      sources.add("s" + index);
      firstAfterLoop = rounds > 0 ? index + 1 : firstAfterLoop;
    }
    return steps;
  }

  private static String yamlOf(Step step, boolean hasOutput) {
    String inputs =
        step.inputs().stream()
            .map(
                input ->
                    "{%s, mapper: %s}"
                        .formatted(
                            FILES.contains(input.source())
                                ? "paths: [" + input.source() + "], splitSize: 200"
                                : "step: " + input.source(),
                            JobRunner.quote(input.mapper())))
            .collect(Collectors.joining(", "));
    return "{name: %s, inputs: [%s], streaming: {%s}, reduce: {partitions: %d, partitioner: %s}%s%s%s}"
        .formatted(
            step.name(),
            inputs,
            step.partitions() == 0 ? "" : "reducer: " + JobRunner.quote(REDUCER),
            step.partitions(),
            step.isInOrder() ? "totalOrder" : "hash",
            step.table() == null ? "" : ", files: [{name: table, step: " + step.table() + "}]",
            step.rounds() == 0
                ? ""
                : ", repeat: {from: %s, rounds: %d}"
                    .formatted(requireNonNullElse(step.from(), step).name(), step.rounds()),
            hasOutput ? ", output: {path: out-" + step.name() + "}" : "");
  }

  /** Returns the folder of each step's last result. */
  private Map<String, String> runSeparately(List<Step> steps) throws Exception {
    Map<String, String> results = new HashMap<>();
    for (Step step : steps) {
      results.put(step.name(), runAlone(step, results, null));
      for (int round = 2; round <= step.rounds(); round++) {
        String carried = results.get(step.name());
        for (Step again :
            steps.subList(
                steps.indexOf(requireNonNullElse(step.from(), step)), steps.indexOf(step) + 1)) {
          results.put(again.name(), runAlone(again, results, carried));
          carried = null;
        }
      }
    }
    return results;
  }

  /**
   * Joins as one would without steps: a job for each input tags its lines, and the reducer drops
   * the tags.
   */
  private String runAlone(Step step, Map<String, String> results, String firstInput)
      throws Exception {
    String files =
        step.table() == null
            ? ""
            : "files: [{name: table, content: %s}]\n"
                .formatted(
                    JobRunner.quote(JobRunner.lines(linesOf(results.get(step.table())).stream())));
    List<String> tagged = new ArrayList<>();
    for (Input input : step.inputs()) {
      String path =
          tagged.isEmpty() && firstInput != null
              ? firstInput
              : results.getOrDefault(input.source(), input.source());
      tagged.add(
          runJob(
              path,
              files
                  + JobRunner.script(
                      input.mapper() + " | sed 's/\\t/\\t" + tagged.size() + "\\t/'"),
              0));
    }
    String all = String.join(", ", tagged);
    return step.partitions() == 0
        ? runJob(all, JobRunner.script("cut -f1,3"), 0)
        : runJob(
            all,
            JobRunner.script("cat", "reducer: " + JobRunner.quote("cut -f1,3 | " + REDUCER)),
            1);
  }

  private String runJob(String paths, String program, int partitions) throws Exception {
    String output = "job" + jobs++;
    Progress end =
        runner.run(
            program
                + "input: {paths: [%s]}\nreduce: {partitions: %d}\noutput: {path: %s}"
                    .formatted(paths, partitions, output));
    assertThat(end.phase()).as(end.message()).isEqualTo(Phase.SUCCEEDED);
    return output;
  }

  private List<String> linesOf(String folder) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String name : runner.filesIn(folder)) {
      if (name.startsWith("part-")) {
        lines.addAll(Files.readAllLines(directory.resolve(folder).resolve(name)));
      }
    }
    return lines;
  }
}
