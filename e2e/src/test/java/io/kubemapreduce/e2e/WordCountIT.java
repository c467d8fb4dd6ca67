package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestbedExtension.class)
class WordCountIT {
  @Test
  void countsTheWordsOf256Megabytes(Testbed testbed) throws Exception {
    Corpus corpus = new Corpus(1);
    Bucket bucket = testbed.bucket("large");
    bucket.put("in/a.txt", corpus.next(128 << 20));
    bucket.put("in/b.txt", corpus.next(128 << 20));

    AppliedJob job =
        testbed.apply(
            "large",
            Testbed.STORAGE + Specs.paths("large") + Specs.WORD_COUNT + "reduce: {partitions: 2}");
    JobStatus status = job.awaitSuccess();

    testbed.kubectl().run("wait --for=condition=Complete mapreducejob/large").orFail();
    assertThat(bucket.keys("out/"))
        .contains("out/_SUCCESS", "out/part-r-00000", "out/part-r-00001");
    assertThat(bucket.outputLines("out").stream().sorted().toList()).isEqualTo(corpus.wordCounts());
    assertThat(status.maps().succeeded())
        .isEqualTo(status.maps().total())
        .isGreaterThanOrEqualTo(4);
    assertThat(status.reduces()).isEqualTo(new TaskCounts(2, 0, 2, 0));
  }
}
