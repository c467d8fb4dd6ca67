package io.kubemapreduce.e2e;

import static io.kubemapreduce.e2e.cluster.AppliedJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Outages;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Faults in the middle of Hadoop programs. */
@ExtendWith(TestbedExtension.class)
@Isolated("it takes a node away")
@Tag("extended")
class HadoopFaultIT {
  /**
   * Counts words, and copies the counts. Each task of the first job leaves a file in ran/, and the
   * second job's reduce waits for the file go.
   */
  private static final String CHAIN =
      """
      import java.io.IOException;
      import java.util.UUID;
      import org.apache.hadoop.conf.*;
      import org.apache.hadoop.fs.*;
      import org.apache.hadoop.io.*;
      import org.apache.hadoop.mapreduce.*;
      import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
      import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
      import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
      import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
      import org.apache.hadoop.util.GenericOptionsParser;

      public class Chain {
        public static class Words extends TokenCounterMapper {
          protected void setup(Context context) throws IOException {
            FileSystem.get(context.getConfiguration()).createNewFile(new Path("/ran/" + UUID.randomUUID()));
          }
        }

        public static class Sums extends IntSumReducer<Text> {
          protected void setup(Context context) throws IOException {
            FileSystem.get(context.getConfiguration()).createNewFile(new Path("/ran/" + UUID.randomUUID()));
          }
        }

        public static class Held extends Reducer<Object, Object, Object, Object> {
          protected void setup(Context context) throws IOException, InterruptedException {
            while (!FileSystem.get(context.getConfiguration()).exists(new Path("/go"))) {
              Thread.sleep(200);
            }
          }
        }

        public static void main(String[] args) throws Exception {
          Configuration settings = new GenericOptionsParser(args).getConfiguration();
          Job count = between(settings, "/words", "/counts");
          count.setMapperClass(Words.class);
          count.setReducerClass(Sums.class);
          count.setOutputKeyClass(Text.class);
          count.setOutputValueClass(IntWritable.class);
          if (!count.waitForCompletion(true)
              || count.getCounters().findCounter(TaskCounter.MAP_OUTPUT_RECORDS).getValue() != 3) {
            System.exit(1);
          }
          Job copy = between(settings, "/counts", "/copy");
          copy.setReducerClass(Held.class);
          System.exit(copy.waitForCompletion(true) ? 0 : 1);
        }

        static Job between(Configuration settings, String from, String to) throws IOException {
          Job job = Job.getInstance(settings, to);
          job.setJarByClass(Chain.class);
          FileInputFormat.addInputPath(job, new Path(from));
          FileOutputFormat.setOutputPath(job, new Path(to));
          return job;
        }
      }
      """;

  /** Runs the tool that its first argument names, and then waits for the file go. */
  private static final String LINGER =
      """
      import java.util.Arrays;
      import org.apache.hadoop.conf.Configuration;
      import org.apache.hadoop.fs.*;
      import org.apache.hadoop.util.*;

      public class Linger {
        public static void main(String[] all) throws Exception {
          Configuration settings = new Configuration();
          String[] args = new GenericOptionsParser(settings, all).getRemainingArgs();
          Tool tool = (Tool) settings.getClassByName(args[0]).getConstructor().newInstance();
          int status = ToolRunner.run(settings, tool, Arrays.copyOfRange(args, 1, args.length));
          while (status == 0 && !FileSystem.get(settings).exists(new Path("/go"))) {
            Thread.sleep(200);
          }
          System.exit(status);
        }
      }
      """;

  private final Testbed testbed;

  HadoopFaultIT(Testbed testbed) {
    this.testbed = testbed;
  }

  @Test
  @Tag(TestbedExtension.SEVERAL_NODES)
  void teraSortValidatesThoughTheNodeOfItsMapsStops() throws Exception {
    HadoopExamples examples = new HadoopExamples(testbed, "tera");
    JobStatus made = examples.start("teragen 20000 ~/rows").awaitSuccess();
    String node =
        testbed.operators().get(0).getSpec().getNodeName().equals("node-3") ? "node-2" : "node-3";

    try (Outages outages = new Outages(testbed)) {
      outages.scheduleOnlyOn("node-1");
      AppliedJob sort =
          examples.start(
              "terasort -Dmapreduce.job.reduces=2 ~/rows ~/sorted",
              heldUntil("map", "tera-maps") + heldUntil("reduce", "tera-reduces"));
      eventually().until(() -> nodesOf(sort, "driver").contains("node-1"));
      outages.scheduleOnlyOn(node);
      release("tera-maps");
      awaitMaps(sort);
      assertThat(nodesOf(sort, "map")).containsOnly(node);

      outages.scheduleOnlyOn("node-1");
      outages.stop(node);
      release("tera-reduces");

      sort.awaitSuccess();
      assertThat(nodesOf(sort, "map")).contains("node-1");
    }

    examples.start("teravalidate ~/sorted ~/report").awaitSuccess();
    long checksum =
        made.counters().get("org.apache.hadoop.examples.terasort.TeraGen$Counters.CHECKSUM");
    assertThat(examples.bucket().outputLines("report"))
        .containsExactly("checksum\t" + Long.toHexString(checksum));
  }

  @Test
  void aJobFailsClearlyWithItsDriverAndPublishesNothing() throws Exception {
    HadoopExamples examples = new HadoopExamples(testbed, "lost-driver");
    examples.bucket().put("words", "river road\nriver\n");
    AppliedJob job = examples.start("wordcount ~/words ~/counts", heldUntil("reduce", "never"));
    awaitMaps(job);
    eventually().until(() -> !job.pods("reduce").isEmpty());

    testbed.client().resource(job.pods("driver").get(0)).delete();

    assertThat(job.awaitFailure()).contains("The driver was lost");
    assertThat(examples.bucket().keys("counts/")).allMatch(key -> key.startsWith("counts/_kmr/"));
  }

  @Test
  void aNewCoordinatorRunsTheDriverAgainButNotItsFinishedJob(@TempDir Path folder)
      throws Exception {
    Bucket bucket = testbed.bucket("restarted-chain");
    bucket.put("chain.jar", HadoopSource.jarOf("Chain", CHAIN, folder));
    bucket.put("words", "river road\nriver\n");
    AppliedJob job =
        testbed.apply(
            "restarted-chain",
            Testbed.STORAGE
                + """
        hadoop: {jar: 's3://restarted-chain/chain.jar', args: [-files, table]}
        files: [{name: table, content: staged anew by each run}]
        """);
    job.awaitMessage("Job 2 (/copy) is running");
    eventually()
        .untilAsserted(() -> assertThat(mapOutputsOf(job)).containsExactly("map2-00000.1.1"));
    List<String> ran = bucket.keys("ran/");

    replaceCoordinator(job);
    eventually()
        .untilAsserted(() -> assertThat(mapOutputsOf(job)).containsExactly("map3-00000.2.1"));
    bucket.put("go", "");

    job.awaitSuccess();
    assertThat(bucket.outputLines("copy")).containsExactly("0\triver\t2", "8\troad\t1");
    assertThat(bucket.keys("ran/")).hasSize(2).isEqualTo(ran);
  }

  /** It writes a file into its output before it submits, and has a check of its own for that. */
  @Test
  void teraSortIsReusedAfterARestart(@TempDir Path folder) throws Exception {
    HadoopExamples examples = new HadoopExamples(testbed, "restarted-sort");
    Bucket bucket = examples.bucket();
    bucket.put("linger.jar", HadoopSource.jarOf("Linger", LINGER, folder));
    bucket.put("rows", "b".repeat(100) + "a".repeat(100));
    AppliedJob job =
        testbed.apply(
            "restarted-sort",
            Testbed.STORAGE
                + """
        hadoop:
          jar: s3://restarted-sort/linger.jar
          args: [-libjars, examples.jar, org.apache.hadoop.examples.terasort.TeraSort, /rows, /sorted]
        files: [{name: examples.jar, from: 's3://restarted-sort/examples.jar'}]
        """);
    job.awaitMessage("Job 1 (TeraSort) has ended");
    String marker = bucket.read("sorted/_SUCCESS");

    replaceCoordinator(job);
    bucket.put("go", "");

    job.awaitSuccess();
    assertThat(bucket.read("sorted/_SUCCESS")).isEqualTo(marker);
    assertThat(bucket.read("sorted/part-r-00000")).isEqualTo("a".repeat(100) + "b".repeat(100));
  }

  /** Returns once the next coordinator has a driver. */
  private void replaceCoordinator(AppliedJob job) {
    String firstDriver = job.pods("driver").get(0).getMetadata().getName();
    testbed.client().resource(job.pods("coordinator").get(0)).delete();
    job.awaitStatus(
        status ->
            job.pods("driver").stream()
                .anyMatch(pod -> !pod.getMetadata().getName().equals(firstDriver)));
  }

  /** Returns the attempts whose output the agents hold. */
  private static List<String> mapOutputsOf(AppliedJob job) {
    return job.filesAtAgents().stream()
        .map(file -> Path.of(file).getFileName().toString())
        .filter(name -> name.startsWith("map"))
        .toList();
  }

  /** The role's pods cannot start until that ConfigMap exists. A driver counts as a mapper. */
  private static String heldUntil(String role, String gate) {
    return "%s: {podTemplate: {spec: {containers: [{name: task, envFrom: [{configMapRef: {name: %s}}]}]}}}\n"
        .formatted(role, gate);
  }

  private void release(String gate) {
    testbed.kubectl().run("create configmap -n default " + gate).orFail();
  }

  private static void awaitMaps(AppliedJob job) {
    job.awaitStatus(
        status ->
            status.maps() != null
                && status.maps().total() > 0
                && status.maps().succeeded() == status.maps().total());
  }

  private static List<String> nodesOf(AppliedJob job, String role) {
    return job.pods(role).stream().map(pod -> pod.getSpec().getNodeName()).toList();
  }
}
