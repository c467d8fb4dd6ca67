package example;

import static java.util.Map.entry;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kubemapreduce.api.JobDriver;
import java.util.List;
import org.junit.jupiter.api.Test;

class WordCountTest {
  private final JobDriver driver = new JobDriver(WordCount::new).parameter("MIN_LENGTH", "3");

  @Test
  void countsWordsInAnyCase() throws Exception {
    JobDriver.Result result = driver.lines("The river,", "the mill.").run();

    assertEquals(List.of(entry("mill", 1L), entry("river", 1L), entry("the", 2L)), result.output());
  }

  @Test
  void leavesShortWordsOutAndCountsThem() throws Exception {
    JobDriver.Result result = driver.lines("by a river").run();

    assertEquals(List.of(entry("river", 1L)), result.output());
    assertEquals(2L, result.counters().get("words.tooShort"));
  }
}
