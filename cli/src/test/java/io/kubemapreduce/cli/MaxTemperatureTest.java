package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.examples.MaxTemperature;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Calls the stages directly, since a job cannot tell the engine how often to combine. */
class MaxTemperatureTest {
  private static final int YEAR = 1950;
  private static final Path INPUT = KmrProcess.EXAMPLES.resolve("max-temperature/input");

  private final Pipeline<Integer, Integer> job = new MaxTemperature().define(null);

  @Test
  void theAnswerIs25WhetherTheCombinerRunsNeverOnceOrManyTimes() throws Exception {
    List<Integer> first = map("harbour.csv");
    List<Integer> second = map("uplands.csv");
    List<Integer> never = Stream.concat(first.stream(), second.stream()).toList();
    List<Integer> once = List.of(combine(first), combine(second));
    List<Integer> many = List.of(combine(List.of(combine(once))));

    assertThat(first).containsExactly(0, 20, 10);
    assertThat(second).containsExactly(25, 15);
    assertThat(once).containsExactly(20, 25);
    assertThat(List.of(reduce(never), reduce(once), reduce(many))).containsOnly("1950=25");
  }

  private List<Integer> map(String file) throws Exception {
    List<Integer> temperatures = new ArrayList<>();
    for (String line : Files.readAllLines(INPUT.resolve(file))) {
      job.mapper()
          .map(
              0L,
              Text.of(line),
              (year, temperature) -> {
                if (year == YEAR) {
                  temperatures.add(temperature);
                }
              });
    }
    return temperatures;
  }

  private int combine(List<Integer> temperatures) {
    return temperatures.stream().reduce(job.combiner().orElseThrow()::combine).orElseThrow();
  }

  private String reduce(List<Integer> temperatures) throws Exception {
    StringBuilder output = new StringBuilder();
    job.reducer()
        .reduce(YEAR, temperatures, (year, highest) -> output.append(year + "=" + highest));
    return output.toString();
  }
}
