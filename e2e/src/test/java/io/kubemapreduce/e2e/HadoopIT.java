package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop programs, with their driver in a pod and their files in MinIO. */
@ExtendWith(TestbedExtension.class)
class HadoopIT {
  /**
   * Each map prints whether it is the first to mark a static field, and the working directory. The
   * driver renames the output.
   */
  private static final String MARKS =
      """
      import java.io.*;
      import org.apache.hadoop.fs.Path;
      import org.apache.hadoop.mapreduce.*;
      import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
      import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

      public class Marks extends Mapper<Object, Object, Object, Object> {
        static int marks;

        protected void map(Object offset, Object line, Context context)
            throws IOException, InterruptedException {
          context.write(marks++, new File("mark").createNewFile());
        }

        public static void main(String[] args) throws Exception {
          Job job = Job.getInstance();
          job.setMapperClass(Marks.class);
          job.setNumReduceTasks(0);
          job.setInputFormatClass(NLineInputFormat.class);
          NLineInputFormat.addInputPath(job, new Path(args[0]));
          Path draft = new Path(args[1] + "-draft");
          FileOutputFormat.setOutputPath(job, draft);
          job.waitForCompletion(true);
          draft.getFileSystem(job.getConfiguration()).rename(draft, new Path(args[1]));
        }
      }
      """;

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
  void attemptsInOnePodShareNoStaticFieldAndNoFile(@TempDir Path folder) throws Exception {
    bucket.put("marks.jar", HadoopSource.jarOf("Marks", MARKS, folder));
    bucket.put("four", "1\n2\n3\n4\n");

    testbed
        .apply(
            "hadoop-marks",
            Testbed.STORAGE
                + """
        hadoop: {jar: 's3://hadoop/marks.jar', args: ['s3a://hadoop/four', 's3a://hadoop/marked']}
        map: {parallelism: 1}
        """)
        .awaitSuccess();

    assertThat(bucket.outputLines("marked")).hasSize(4).containsOnly("0\ttrue");
    assertThat(bucket.keys("marked-draft/")).isEmpty();
    assertThat(bucket.keys("marked/_kmr/")).singleElement().asString().endsWith("/history");
    assertThat(bucket.read("marked/_SUCCESS")).contains("part-m-00003");
  }

  @Test
  @Tag("extended")
  void grepChainsTwoJobsThroughARelativePath() throws Exception {
    bucket.put("lines/a", "a river and a road\nthe river\n");

    AppliedJob job = examples.start("grep ~/lines ~/found r[a-z]+");
    job.awaitMessage("Job 2 (grep-sort)");
    job.awaitSuccess();

    assertThat(bucket.outputLines("found")).containsExactly("2\triver", "1\troad");
    assertThat(bucket.keys("user/")).allMatch(key -> key.startsWith("user/default/_jobs/"));
    assertThat(bucket.keys("user/default/_jobs/" + job.uid()))
        .singleElement()
        .asString()
        .endsWith("/history");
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
