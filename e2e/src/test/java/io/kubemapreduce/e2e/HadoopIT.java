package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Hadoop's examples jar, as published, with its driver in a pod and its files in MinIO. */
@ExtendWith(TestbedExtension.class)
class HadoopIT {
  private final Testbed testbed;
  private final Bucket bucket;

  HadoopIT(Testbed testbed) throws Exception {
    this.testbed = testbed;
    bucket = testbed.bucket("hadoop");
    URL example = getClass().getResource("/org/apache/hadoop/examples/WordCount.class");
    bucket.put(
        "examples.jar",
        Files.readAllBytes(
            Path.of(((JarURLConnection) example.openConnection()).getJarFileURL().toURI())));
  }

  @Test
  void wordCountRunsInOurPods() throws Exception {
    Corpus corpus = new Corpus(7);
    bucket.put("words/a", corpus.next(1 << 20));
    bucket.put("words/b", corpus.next(1 << 20));

    AppliedJob job =
        example(
            "wordcount", "-Dmapreduce.job.reduces=2", "s3a://hadoop/words", "s3a://hadoop/counts");
    JobStatus status = job.awaitSuccess();

    assertThat(bucket.outputLines("counts").stream().sorted().toList())
        .isEqualTo(corpus.wordCounts());
    assertThat(status.maps().succeeded()).isEqualTo(2);
    assertThat(List.of(job.pods("driver"), job.pods("map"), job.pods("reduce")))
        .noneMatch(List::isEmpty);
  }

  @Test
  void grepChainsTwoJobsThroughARelativePath() throws Exception {
    bucket.put("lines/a", "a river and a road\nthe river\n");

    AppliedJob job = example("grep", "s3a://hadoop/lines", "s3a://hadoop/found", "r[a-z]+");
    job.awaitMessage("Job 2 (grep-sort)");
    job.awaitSuccess();

    assertThat(bucket.outputLines("found")).containsExactly("2\triver", "1\troad");
    assertThat(bucket.keys("user/")).isEmpty();
  }

  @Test
  void teraSortValidates() throws Exception {
    JobStatus made = example("teragen", "20000", "s3a://hadoop/rows").awaitSuccess();
    example("terasort", "-Dmapreduce.job.reduces=2", "s3a://hadoop/rows", "s3a://hadoop/sorted")
        .awaitSuccess();
    example("teravalidate", "s3a://hadoop/sorted", "s3a://hadoop/report").awaitSuccess();

    long checksum =
        made.counters().get("org.apache.hadoop.examples.terasort.TeraGen$Counters.CHECKSUM");
    assertThat(bucket.outputLines("report"))
        .containsExactly("checksum\t" + Long.toHexString(checksum));
  }

  @Test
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
    assertThat(example("wordmean", "s3a://hadoop/absent", "s3a://hadoop/mean").awaitFailure())
        .contains("Input path does not exist", "hadoop/absent");
  }

  private AppliedJob example(String... arguments) {
    return testbed.apply(
        "hadoop-" + arguments[0],
        Testbed.STORAGE
            + "hadoop: {jar: 's3://hadoop/examples.jar', args: ['"
            + String.join("', '", arguments)
            + "']}");
  }
}
