package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestbedExtension.class)
class TotalOrderIT {
  private static final int PARTITIONS = 5;

  @Test
  void partFilesAreInOrderAndOfLikeSize(Testbed testbed) throws Exception {
    String shuffled = new Corpus(5).next(4 << 20);
    // Each split of sorted text holds a narrow range of keys, which misleads a careless sampler.
    String sorted = String.join("\n", new Corpus(6).next(4 << 20).lines().sorted().toList()) + "\n";
    Bucket bucket = testbed.bucket("ranges");
    bucket.put("in/shuffled", shuffled);
    bucket.put("in/sorted", sorted);

    JobStatus status =
        testbed
            .apply(
                "ranges",
                Testbed.STORAGE
                    + """
        input: {paths: ['s3://ranges/in'], splitSize: 1Mi}
        java: {class: io.kubemapreduce.examples.Sort}
        reduce: {partitions: %d, partitioner: totalOrder}
        output: {path: 's3://ranges/out'}
        """
                        .formatted(PARTITIONS))
            .awaitSuccess();

    String input = shuffled + sorted;
    assertThat(bucket.outputLines("out").equals(input.lines().sorted().toList()))
        .as("the part files, one after another, are the sorted input")
        .isTrue();
    assertThat(status.maps().total()).isGreaterThanOrEqualTo(8);
    assertThat(bucket.keys("out/part-"))
        .hasSize(PARTITIONS)
        .allSatisfy(
            part ->
                assertThat(bucket.readBytes(part).length)
                    .isLessThan(input.length() / PARTITIONS * 5 / 4));
  }
}
