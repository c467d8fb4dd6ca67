package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Hadoop programs, with their driver in a pod and their files in MinIO. */
@ExtendWith(TestbedExtension.class)
class HadoopIT {
  private final Testbed testbed;
  private final HadoopExamples examples;
  private final Bucket bucket;

  HadoopIT(Testbed testbed) throws Exception {
    this.testbed = testbed;
    examples = new HadoopExamples(testbed, "hadoop");
    bucket = examples.bucket();
  }

  @Test
  void wordCountRunsInOurPods() throws Exception {
    Corpus corpus = new Corpus(7);
    bucket.put("words/a", corpus.next(1 << 20));
    bucket.put("words/b", corpus.next(1 << 20));

    AppliedJob job = examples.start("wordcount -Dmapreduce.job.reduces=2 ~/words ~/counts");
    JobStatus status = job.awaitSuccess();

    assertThat(bucket.outputLines("counts").stream().sorted().toList())
        .isEqualTo(corpus.wordCounts());
    assertThat(status.maps().succeeded()).isEqualTo(2);
    assertThat(List.of(job.pods("driver"), job.pods("map"), job.pods("reduce")))
        .noneMatch(List::isEmpty);
  }

  @Test
  @Tag("extended")
  void grepChainsTwoJobsThroughARelativePath() throws Exception {
    bucket.put("lines/a", "a river and a road\nthe river\n");

    AppliedJob job = examples.start("grep ~/lines ~/found r[a-z]+");
    job.awaitMessage("Job 2 (grep-sort)");
    job.awaitSuccess();

    assertThat(bucket.outputLines("found")).containsExactly("2\triver", "1\troad");
    assertThat(bucket.keys("user/")).isEmpty();
  }

  @Test
  @Tag("extended")
  void streamingKeepsHadoopsQuirks() throws Exception {
    bucket.put("letters", "b\na\n");

    testbed
        .apply(
            "hadoop-streaming",
            Testbed.STORAGE
                + """
        input: {paths: ['s3a://hadoop/letters']}
        streaming: {dialect: hadoop, mapper: upper.sh, reducer: cat}
        files: [{name: upper.sh, content: "#!/bin/sh\\ntr a-z A-Z\\n"}]
        output: {path: 's3a://hadoop/upper'}
        """)
        .awaitSuccess();

    assertThat(bucket.read("upper/part-00000")).isEqualTo("A\t\nB\t\n");
  }

  @Test
  void aDriverThatFailsSaysWhy() {
    assertThat(examples.start("wordmean ~/absent ~/mean").awaitFailure())
        .contains("Input path does not exist", "hadoop/absent");
  }
}
