package io.kubemapreduce.hadooptests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.hadooptests.jobs.Hooks;
import io.kubemapreduce.hadooptests.jobs.Lookup;
import io.kubemapreduce.hadooptests.jobs.Probe;
import io.kubemapreduce.hadooptests.jobs.Quitter;
import io.kubemapreduce.hadooptests.jobs.Rejects;
import io.kubemapreduce.hadooptests.jobs.StaticCopy;
import io.kubemapreduce.hadooptests.jobs.ToParquet;
import io.kubemapreduce.hadooptests.jobs.Unconfigured;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The answers that Hadoop's local runner cannot judge, since its tasks share a JVM. {@link
 * AsOnYarnIT} requires them of kmr, and {@link YarnIT} shows that they are YARN's.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AsOnYarn {
  private static final int PAIRS = 300_000;
  private static final List<String> APIS = List.of("mapreduce", "mapred");

  Side side;
  String log;
  private String printed;

  abstract Side.Started start(Path root, List<String> arguments) throws IOException;

  @BeforeAll
  void runBatch(@TempDir Path root) throws Exception {
    Files.write(
        root.resolve("pairs"), IntStream.range(0, PAIRS).mapToObj(n -> n + "\t" + n).toList());
    Path lines = Files.createDirectory(root.resolve("lines"));
    Files.writeString(lines.resolve("a"), "one\ntwo\n");
    Files.writeString(lines.resolve("b"), "x\ny\n");
    Files.writeString(Files.createDirectory(root.resolve("three")).resolve("a"), "1\n2\n");
    Files.copy(root.resolve("three/a"), root.resolve("three/b"));
    Files.copy(root.resolve("three/a"), root.resolve("three/c"));
    String clashing = " -libjars " + clashingJar(root);

    Programs programs = new Programs();
    programs.add("lookup", Lookup.class, "../lines/a lookup");
    programs.add("copy", StaticCopy.class, "../pairs copy");
    programs.add(
        "probe",
        Probe.class,
        "-Dmapreduce.map.env=ONE=1,TWO=$ONE-2 -Dmapreduce.map.env.THREE=a,b -Dmapred.child.env=ONE=any -Dmapreduce.map.java.opts=-Dprobe.option=given"
            + clashing
            + " ../three probe");
    programs.add(
        "first",
        Probe.class,
        "-Dmapreduce.job.user.classpath.first=true" + clashing + " ../three/a first");
    programs.add(
        "isolated",
        Probe.class,
        "-Dmapreduce.job.classloader=true" + clashing + " ../three/a isolated");
    for (String api : APIS) {
      programs.add("hooks-" + api, Hooks.class, "../lines hooks-" + api + " " + api);
      programs.add("parquet-" + api, ToParquet.class, "../lines parquet-" + api + " " + api);
    }
    programs.add("unindexed", Hooks.class, "-Dhooks.fail=true ../lines/a unindexed mapreduce");
    programs.add("rejects", Rejects.class, "../lines/a rejects");
    programs.add("quitter", Quitter.class, "../lines/a quitter task");
    Path script =
        Files.writeString(root.resolve("note.sh"), "cat >> seen\necho \"$ONE $(wc -l < seen)\"\n");
    programs.add(
        "streaming",
        Unconfigured.class,
        List.of(
            "-Dmapred.child.env=ONE=any",
            "-Dmapreduce.reduce.env=ONE=last",
            "-files",
            script.toString(),
            "-input",
            "../three/a",
            "-output",
            "streaming",
            "-mapper",
            "sh note.sh",
            "-reducer",
            "sh -c 'cat; sh note.sh'"));

    Side.Started run = start(root, programs.pack(root, parquetJars()));
    printed = run.await(Duration.ofMinutes(20));
    log = run.log();
  }

  @Test
  void reducersDoNotShareAStaticWritable() throws IOException {
    List<String> lines = linesOf("copy");

    assertThat(lines).hasSize(PAIRS);
    assertThat(lines.stream().filter(line -> !line.matches("(\\d+)\t\\1")).limit(5)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"static|0", "property|null", "temporary|true", "comparator|Comparator", "name|true"})
  void aTaskFindsNoMarkOfTheDriverOrOfAnotherTask(String subject, String finding)
      throws IOException {
    assertThat(findings("probe", subject)).containsExactly(finding, finding, finding);
  }

  @ParameterizedTest
  @ValueSource(strings = {"filesystem", "avro"})
  void cachesGiveATaskItsOwnClasses(String cache) throws IOException {
    assertThat(findings("probe", cache)).containsExactly("true", "true", "true");
  }

  @Test
  void aTaskReadsItsOwnCounts() throws IOException {
    assertThat(findings("probe", "read")).containsOnly("2");
    assertThat(findings("probe", "uncounted")).containsOnly("0");
  }

  @Test
  void aJavaTaskHasTheVariablesAndPropertiesOfItsPhase() throws IOException {
    assertThat(findings("probe", "variables")).containsOnly("1,1-2,a,b");
    assertThat(findings("probe", "child")).containsOnly("11-2");
    assertThat(findings("probe", "option")).containsOnly("given");
    assertThat(findings("probe", "reducer")).containsExactly("0,any", "0,any");
  }

  /** One file of two lines makes two maps, of which the first reads both. */
  @Test
  void aCommandHasTheVariablesOfItsPhaseAndADirectoryOfItsOwn() throws IOException {
    assertThat(linesOf("streaming")).containsExactly("any 0\t", "any 2\t", "last 0\t");
  }

  @ParameterizedTest
  @CsvSource({"probe, 11, false", "first, -1, true", "isolated, -1, false"})
  void aJobsClassesComeFirstWhereItSaysSo(String name, String prime, boolean replacesHadoop)
      throws IOException {
    assertThat(findings(name, "library")).containsOnly(prime);
    // Hadoop names its default partitioner itself, and ours leaves the first part only its last
    // line.
    assertThat(side.files(name).get("part-r-00000").lines().count() == 1).isEqualTo(replacesHadoop);
  }

  @Test
  void theDriverReadsAnLz4MapFileOfItsOwnWritables() throws IOException {
    assertSucceeded("lookup");

    assertThat(side.directory.resolve("lookup.found")).hasContent("one");
    assertThat(side.directory.resolve("lookup/part-r-00000/data"))
        .content(ISO_8859_1)
        .contains("Lz4Codec");
    assertThat(log).contains("the driver looks");
  }

  @Test
  void theHooksOfANewCommitterRun() throws IOException {
    assertSucceeded("hooks-mapreduce");

    assertThat(side.files("hooks-mapreduce"))
        .isEqualTo(
            Map.of(
                "task-0/part-m-00000", "0\tone\n4\ttwo\n",
                "task-1/part-m-00001", "0\tx\n2\ty\n",
                "index", "prepared part-m-00000=12 part-m-00001=8"));
    assertThat(side.directory.resolve("hooks-mapreduce/_temporary")).doesNotExist();
  }

  @Test
  void theHooksOfAnOldCommitterRun() throws IOException {
    assertSucceeded("hooks-mapred");

    assertThat(side.files("hooks-mapred"))
        .isEqualTo(
            Map.of(
                "part-00000", "0\tone\n4\ttwo\n",
                "part-00001", "0\tx\n2\ty\n",
                "task-0", "set up",
                "task-1", "set up",
                "index", "prepared part-00000=12 part-00001=8"));
  }

  @Test
  void aCommitterThatFailsLeavesNoMarker() throws IOException {
    assertThat(side.endOf("unindexed")).isEqualTo("exit 1");
    assertThat(side.directory.resolve("unindexed/_SUCCESS")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet-mapreduce", "parquet-mapred"})
  void parquetsCommitterSumsUpTheParts(String name) throws IOException {
    assertSucceeded(name);
    org.apache.hadoop.fs.Path folder =
        new org.apache.hadoop.fs.Path(side.directory.resolve(name).toUri());
    List<String> lines = new ArrayList<>();

    try (ParquetReader<Group> rows = ParquetReader.builder(new GroupReadSupport(), folder).build();
        ParquetFileReader summary =
            ParquetFileReader.open(
                HadoopInputFile.fromPath(
                    new org.apache.hadoop.fs.Path(folder, "_metadata"), new Configuration()))) {
      for (Group row = rows.read(); row != null; row = rows.read()) {
        lines.add(row.getString("line", 0));
      }
      assertThat(summary.getRecordCount()).isEqualTo(4);
    }
    assertThat(lines).containsExactlyInAnyOrder("one", "two", "x", "y");
  }

  @Test
  void theThreadsOfAMapMayAllEmit() throws IOException {
    assertThat(linesOf("rejects")).containsExactly("one\t100000", "two\t100000");
  }

  @Test
  void whatATaskWritesBesideTheOutputIsThere() {
    assertThat(side.directory.resolve("rejects-notes/note")).hasContent("none");
  }

  @Test
  void aDriverThatReadsAllOfAnOutputGetsOnlyItsRecords() {
    assertThat(side.directory.resolve("rejects.read"))
        .hasContent("{_SUCCESS:0=, part-00000:22=one\t100000\ntwo\t100000\n}");
  }

  @Test
  void aTaskThatExitsFailsAndTheDriverGoesOn() {
    assertThat(printed).contains("succeeded=false");
    assertThat(side.directory.resolve("quitter/_SUCCESS")).doesNotExist();
  }

  private void assertSucceeded(String name) throws IOException {
    assertThat(side.endOf(name)).as("%s", Comparison.logOf(name, log)).isEqualTo("exit 0");
  }

  private List<String> linesOf(String name) throws IOException {
    assertSucceeded(name);
    return side.files(name).values().stream().flatMap(String::lines).toList();
  }

  private List<String> findings(String name, String subject) throws IOException {
    return linesOf(name).stream()
        .filter(line -> line.startsWith(subject + "\t"))
        .map(line -> line.substring(subject.length() + 1))
        .toList();
  }

  private static Path[] parquetJars() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .filter(jar -> jar.getFileName().toString().matches("(parquet|jts|aircompressor)-.*\\.jar"))
        .toArray(Path[]::new);
  }

  /** Returns a jar with its own version of a class of Hadoop's, and of one of its libraries'. */
  private static Path clashingJar(Path root) throws IOException {
    Path folder = Files.createDirectory(root.resolve("clashing"));
    Path partitioner =
        Files.writeString(
            folder.resolve("HashPartitioner.java"),
            """
            package org.apache.hadoop.mapreduce.lib.partition;
            public class HashPartitioner<K, V> extends org.apache.hadoop.mapreduce.Partitioner<K, V> {
              public int getPartition(K key, V value, int count) { return count - 1; }
            }
            """);
    Path primes =
        Files.writeString(
            folder.resolve("Primes.java"),
            """
            package org.apache.commons.math3.primes;
            public class Primes { public static int nextPrime(int n) { return -1; } }
            """);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-d",
                    folder.toString(),
                    partitioner.toString(),
                    primes.toString()))
        .isZero();
    String one = "org/apache/hadoop/mapreduce/lib/partition/HashPartitioner.class";
    String other = "org/apache/commons/math3/primes/Primes.class";
    return Jars.zip(
        root.resolve("clashing.jar"),
        Map.of(one, folder.resolve(one), other, folder.resolve(other)));
  }
}
