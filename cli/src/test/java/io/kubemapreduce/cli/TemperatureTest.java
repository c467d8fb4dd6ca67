package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.JobDriver;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.examples.MaxTemperature;
import io.kubemapreduce.examples.MeanTemperature;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests two examples as a user would test a job. */
class TemperatureTest {
  @Test
  void theMaximumIs25WithTheCombinerAndWithout() throws Exception {
    JobDriver driver = new JobDriver(MaxTemperature::new);
    readings().forEach(driver::lines);

    assertThat(driver.run().output()).containsExactly(Map.entry(1950, 25));
    assertThat(driver.withoutCombiner().run().output()).containsExactly(Map.entry(1950, 25));
  }

  @Test
  void theMeanIs14WithTheCombinerAndWithout() throws Exception {
    JobDriver driver = new JobDriver(MeanTemperature::new);
    readings().forEach(line -> driver.record(0L, new Row(List.of(), Text.of(line).split(','))));

    assertThat(driver.run().output()).containsExactly(Map.entry(1950, 14.0));
    assertThat(driver.withoutCombiner().run().output()).containsExactly(Map.entry(1950, 14.0));
  }

  private static Stream<String> readings() {
    return Stream.of(0, 20, 10, 25, 15).map(temperature -> "1950-07-14,harbour," + temperature);
  }
}
