package io.kubemapreduce.cli;

import static io.kubemapreduce.cli.KmrProcess.EXAMPLES;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.JobDriver;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.examples.Join;
import io.kubemapreduce.examples.PageRank;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests a join and a loop as a user would. */
class StepExamplesTest {
  @Test
  void anOrderGetsItsProductsNameOrNone() throws Exception {
    JobDriver driver = new JobDriver(Join::new);
    driver.input("products").header("product", "name").row("1", "Rope").row("3", "Anchor");
    driver.input("orders").header("order", "product", "quantity");
    driver.row("501", "2", "4").row("502", "1", "7");

    assertThat(driver.run().output())
        .map(Map.Entry::getKey)
        .containsExactly(
            List.of(Text.of("502"), Text.of("Rope"), 7), List.of(Text.of("501"), Text.of(""), 4));
  }

  @Test
  void tenRoundsInMemoryGiveTheExpectedRanks() throws Exception {
    JobDriver links = new JobDriver(PageRank.Links::new);
    linesOf("input/links-1.tsv").forEach(links::lines);
    linesOf("input/links-2.tsv").forEach(links::lines);

    JobDriver ranks = links.then(PageRank.Start::new);
    for (int round = 1; round <= 10; round++) {
      JobDriver spread = new JobDriver(PageRank.Spread::new).round(round);
      ranks = spread.input("ranks").step(ranks).input("links").step(links).then(PageRank.Sum::new);
    }

    assertThat(ranks.run().output())
        .map(rank -> rank.getKey() + "\t" + rank.getValue())
        .isEqualTo(linesOf("expected/part-r-00000"));
  }

  private static List<String> linesOf(String file) throws Exception {
    return Files.readAllLines(EXAMPLES.resolve("pagerank").resolve(file));
  }
}
