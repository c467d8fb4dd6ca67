package io.kubemapreduce.hadooptests;

import static io.kubemapreduce.hadooptests.StreamingCase.LIBRARY;
import static io.kubemapreduce.hadooptests.StreamingCase.of;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.examples.WordMean;
import org.apache.hadoop.streaming.StreamJob;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Hadoop Streaming under kmr and under Hadoop. {@code -Dseeds=N} tries more random command lines.
 */
class StreamingIT {
  private static final String SUM =
      "awk 'NR > 1 && $1 != k { print k \"\\t\" n; n = 0 } { k = $1; n += $2 } END { if (NR) print k \"\\t\" n }'";
  private static final StreamingCase SHIPPING =
      of(
          "shipping",
          1,
          "-files|../note.txt#renamed,folder|-archives|../pack.zip#pack|-D|my.setting=a b|-D|mapreduce.job.maps=1|-input|../odd|../table|-file|../describe.sh|-mapper|describe.sh|-cmdenv|GREETING=hello world|-reducer|cat|-numReduceTasks|2");
  private static final List<StreamingCase> CASES =
      new ArrayList<>(
          List.of(
              SHIPPING,
              of("none", 0, "-input|../odd|-mapper|cat|-reducer|NONE"),
              of(
                  "no-mapper",
                  1,
                  "-input|../odd|-inputformat|" + LIBRARY + "KeyValueTextInputFormat|-reducer|cat"),
              of("no-files", 0, "-input|../empty|-mapper|cat|-reducer|wc -l|-numReduceTasks|2"),
              of(
                  "sums",
                  0,
                  "-input|../table|-mapper|cut -f 1,2|-combiner|"
                      + SUM
                      + "|-reducer|"
                      + SUM
                      + "|-numReduceTasks|3"),
              of(
                  "aggregate",
                  0,
                  "-input|../table|-mapper|awk '{ print \"LongValueSum:\" $1 \"\\t\" $2; print \"UniqValueCount:u\" $1 \"\\t\" $2 }'|-reducer|aggregate|-numReduceTasks|2"),
              of(
                  "key-fields",
                  2,
                  "-Dstream.num.map.output.key.fields=2|-Dmapreduce.job.output.key.comparator.class="
                      + LIBRARY
                      + "lib.KeyFieldBasedComparator|-Dmapreduce.partition.keycomparator.options=-k2,2nr -k1,1|-Dmapreduce.partition.keypartitioner.options=-k1,1|-partitioner|"
                      + LIBRARY
                      + "lib.KeyFieldBasedPartitioner|-input|../table|-mapper|cat|-reducer|cat|-numReduceTasks|3"),
              of(
                  "separators",
                  0,
                  "-Dstream.reduce.input.field.separator=,|-Dstream.reduce.output.field.separator=,|-Dmapreduce.output.textoutputformat.separator=;|-input|../table|-mapper|cut -f 1|-reducer|uniq -c"),
              of(
                  "sequences",
                  1,
                  "-input|../table|-mapper|cat|-reducer|cat|-outputformat|"
                      + LIBRARY
                      + "SequenceFileOutputFormat"),
              of(
                  "combiner-cuts-keys",
                  1,
                  "-Dstream.num.map.output.key.fields=2|-input|../table|-mapper|cat|-combiner|cat|-numReduceTasks|3"),
              of(
                  "from-sequences",
                  1,
                  "-input|sequences|-inputformat|"
                      + LIBRARY
                      + "SequenceFileAsTextInputFormat|-mapper|cut -f 1,3"),
              of(
                  "n-lines",
                  0,
                  "-Dmapreduce.input.lineinputformat.linespermap=70|-input|../table|-inputformat|"
                      + LIBRARY
                      + "lib.NLineInputFormat|-mapper|cat"),
              of(
                  "gzip",
                  0,
                  "-Dmapreduce.output.fileoutputformat.compress=true|-Dmapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.GzipCodec|-input|../odd|-mapper|cut -f 1"),
              of(
                  "from-gzip",
                  0,
                  "-input|gzip/part-*|-mapper|wc -c|-numReduceTasks|4|-lazyOutput")));

  @TempDir private static Path root;
  private static Comparison batch;

  @BeforeAll
  static void runBatch() throws Exception {
    writeInputs();
    for (int seed = 0; seed < Integer.getInteger("seeds", 16); seed++) {
      CASES.add(StreamingCase.random(seed, root));
    }
    Programs programs = new Programs();
    CASES.forEach(
        given -> programs.add(given.name(), StreamJob.class, given.arguments(given.name())));
    programs.add("exists", StreamJob.class, "-input ../odd -mapper cat -output none");
    programs.add("absent", StreamJob.class, "-input ../absent -mapper cat -output absent");
    programs.add(
        "fails",
        StreamJob.class,
        "-Dmapreduce.map.maxattempts=1 -Dmapreduce.reduce.maxattempts=1 -input ../table -mapper false -output fails");
    programs.add(
        "after-failure",
        StreamJob.class,
        "-input ../table,fails -mapper cat -output after-failure");
    programs.add(
        "fails-deeper",
        StreamJob.class,
        "-Dmapreduce.map.maxattempts=1 -Dmapreduce.reduce.maxattempts=1 -input ../table -mapper false -output days/2");
    programs.add(
        "above-failure",
        StreamJob.class,
        "-Dmapreduce.input.fileinputformat.input.dir.recursive=true -input ../table,days -mapper cat -output above-failure");
    programs.add("into-input", StreamJob.class, "-input gz*/part-* -mapper cat -output gzip-again");
    programs.add("outer", StreamJob.class, "-input ../odd -mapper cat -output outer");
    programs.add("beside-input", StreamJob.class, "-input outer -mapper cat -output outer/inner");
    programs.add(
        "writes-to-cache",
        StreamJob.class,
        List.of(
            "-files",
            "../note.txt",
            "-input",
            "../odd",
            "-mapper",
            "tee -a note.txt",
            "-output",
            "writes-to-cache"));
    for (String setting : refusedSettings()) {
      programs.add(
          setting,
          StreamJob.class,
          "-D" + setting + "=1 -input ../empty -mapper cat -output " + setting);
    }
    programs.add("zone", WordMean.class, "-Dmapreduce.map.env=TZ=Pacific/Apia ../table zone");
    programs.add(
        "encoding",
        WordMean.class,
        "-Dmapred.child.java.opts=-Dfile.encoding=KOI8-R ../table encoding");
    batch = Comparison.run(root, programs.pack(root));
  }

  @ParameterizedTest
  @FieldSource("CASES")
  void givesHadoopsFiles(StreamingCase given) throws IOException {
    batch.assertSucceeded(given.name());
    batch.assertSameFiles(given.name(), given.keyFields());
  }

  @Test
  void scriptsFindTheirFilesAndVariablesAndNoLinkIsLeft() throws IOException {
    assertThat(String.join("", batch.kmr().files("shipping").values()))
        .contains("a note a note a note hello a_b");
    assertThat(batch.kmr().directory).isDirectoryNotContaining(Files::isSymbolicLink);
  }

  /** Hadoop's own local runner leaves such links when it is killed. */
  @Test
  void aBrokenLinkWithACacheFilesNameIsNamedAndKept(@TempDir Path elsewhere) throws Exception {
    Side kmr = Side.kmr(elsewhere);
    Files.writeString(kmr.directory.resolve("note"), "a note\n");
    Path link = Files.createSymbolicLink(kmr.directory.resolve("taken"), Path.of("gone"));
    String command = "hadoop streaming -files note#taken -input note -mapper cat -output out";

    try (Side.Started run = kmr.start(List.of(command.split(" ")))) {
      assertThat(run.process().waitFor()).isNotZero();
      assertThat(run.log()).contains("The job's tasks need taken in the working directory");
    }
    assertThat(link).isSymbolicLink();
  }

  @ParameterizedTest
  @ValueSource(strings = {"exists", "absent", "fails"})
  void failsWithHadoopsExitCode(String name) throws IOException {
    assertThat(batch.kmr().endOf(name)).isEqualTo(batch.hadoop().endOf(name)).matches("exit [1-9]");
  }

  @ParameterizedTest
  @MethodSource("refusedSettings")
  void anUnsupportedSettingIsRefusedByName(String setting) throws IOException {
    assertThat(batch.kmr().endOf(setting)).isEqualTo("exit 5");
    assertThat(batch.logOf(setting)).contains("The setting " + setting + " is not supported");
    assertThat(batch.kmr().directory.resolve(setting)).doesNotExist();
  }

  @Test
  void theOutputOfAFailedJobIsRefusedAsInput() throws IOException {
    assertThat(batch.kmr().endOf("after-failure")).isEqualTo("exit 5");
    assertThat(batch.logOf("after-failure")).contains("/fails has no _SUCCESS");
    assertThat(batch.logOf("above-failure")).contains("/days/2 has no _SUCCESS");
  }

  @Test
  void anOutputMayLieInAnEarlierOneOfItsDriverButNotInItsOwnInput() throws IOException {
    assertThat(batch.kmr().endOf("beside-input")).isEqualTo("exit 0");
    assertThat(batch.logOf("into-input")).contains("the next run would read it");
  }

  @Test
  void noTaskMayWriteToTheDistributedCache() throws IOException {
    assertThat(batch.kmr().endOf("writes-to-cache")).isEqualTo("exit 1");
    assertThat(batch.logOf("writes-to-cache"))
        .containsAnyOf("has changed note.txt", "note.txt: Permission denied");
  }

  @Test
  void whatOnlyANewJvmCouldFollowIsRefusedByName() throws IOException {
    assertThat(batch.kmr().endOf("zone")).contains("mapreduce.map.env cannot change TZ");
    assertThat(batch.kmr().endOf("encoding"))
        .contains("mapred.child.java.opts cannot change file.encoding");
  }

  @Test
  void theDryRunIsAJobThatGivesTheSameFiles() throws Exception {
    Side kmr = batch.kmr();
    String yaml =
        kmr.start(
                Stream.concat(
                        Stream.of("hadoop", "--dry-run", "streaming"),
                        SHIPPING.arguments("from-yaml").stream())
                    .toList())
            .await();
    Files.writeString(kmr.directory.resolve("job.yaml"), yaml);

    kmr.start(List.of("run", "job.yaml")).await();

    assertThat(kmr.files("from-yaml")).isEqualTo(batch.hadoop().files("shipping"));
  }

  private static List<String> refusedSettings() {
    return List.of("mapreduce.map.failures.maxpercent", "fs.s3a.bucket.books.secret.key");
  }

  private static void writeInputs() throws IOException {
    Random random = new Random(7);
    StreamingCase.writeOddLines(root.resolve("odd"), "\t", random);
    Files.createDirectory(root.resolve("empty"));
    Files.write(
        root.resolve("table"),
        IntStream.range(0, 200)
            .mapToObj(row -> "k" + random.nextInt(12) + "\t" + random.nextInt(-15, 15) + "\t" + row)
            .toList());
    Path note = Files.writeString(root.resolve("note.txt"), "a note");
    Jars.zip(root.resolve("pack.zip"), Map.of("inner/note.txt", note));
    for (Side side : List.of(Side.kmr(root), Side.hadoop(root))) {
      Files.copy(note, Files.createDirectory(side.directory.resolve("folder")).resolve("note.txt"));
    }
    Files.writeString(
            root.resolve("describe.sh"),
"""
#!/bin/sh
echo "${mapreduce_map_input_file##*/} $mapreduce_map_input_start $map_input_length $(wc -l)" \\
  "$(cat renamed) $(cat pack/inner/note.txt) $(cat folder/note.txt) $GREETING $(echo "$my_setting" | tr ' ' _)" \\
  "$mapreduce_task_ismap ${mapreduce_task_attempt_id#*_m_} ${mapreduce_task_output_dir%%/*}"
""")
        .toFile()
        .setExecutable(true);
  }
}
