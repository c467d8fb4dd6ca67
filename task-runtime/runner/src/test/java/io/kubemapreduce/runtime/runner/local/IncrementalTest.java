package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.model.protocol.KeptOutput.Use.CHANGED;
import static io.kubemapreduce.runtime.model.protocol.KeptOutput.Use.DAMAGED;
import static io.kubemapreduce.runtime.model.protocol.KeptOutput.Use.NOT_KEPT;
import static io.kubemapreduce.runtime.model.protocol.KeptOutput.Use.REUSED;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.Facet;
import io.kubemapreduce.runtime.model.protocol.KeptOutput;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.commit.SuccessMarker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which maps an incremental job runs again, and why. */
class IncrementalTest {
  private static final String JOB =
      """
      incremental: true
      maxAttempts: 1
      parameters: {P: one}
      files: [{name: inline, content: first}, {name: disk, from: disk}, {name: tree, from: tree}]
      input: {paths: [in], format: text}
      streaming: {mapper: cat, combiner: null, reducer: cat, keyFields: 1, perFile: true}
      reduce: {partitions: 1, partitioner: hash}
      output: {path: out, mode: replace, compression: none}
      """;
  private static final String MAP_ONLY =
      JOB.replace("partitions: 1", "partitions: 0").replace("reducer: cat", "reducer: null");
  private static final String STEPS =
      "incremental: true\ninput: null\noutput: {path: out, mode: replace}\nsteps:\n";

  @TempDir private Path directory;
  private JobRunner jobs;

  @BeforeEach
  void writeFiles() throws IOException {
    jobs = new JobRunner(directory);
    jobs.write("in/b", "b\n");
    jobs.write("in/d", "d\n");
    jobs.write("disk", "first");
    jobs.write("tree/leaf", "first");
  }

  @Test
  void mapsOnlyTheFilesThatWereAddedOrChanged() throws Exception {
    Path log = directory.resolve("log");
    String job = JOB.replace("mapper: cat", "mapper: tee -a " + log);
    jobs.write("in/f", "f\n");
    assertThat(uses(run(job))).containsOnly(NOT_KEPT);
    Files.delete(log);

    jobs.write("in/a", "a\n");
    jobs.write("in/d", "D\n");
    Files.delete(directory.resolve("in/f"));
    RunRecord second = run(job);

    assertThat(output()).isEqualTo("D\na\nb\n");
    assertThat(Files.readAllLines(log)).containsExactlyInAnyOrder("a", "D");
    assertThat(uses(second)).containsExactly(NOT_KEPT, REUSED, CHANGED);
    assertThat(second.maps().get(2).kept().changes()).containsExactly(Facet.INPUT);
    assertThat(second.count(EngineCounter.MAPS_REUSED)).isEqualTo(1);
    assertThat(second.count(EngineCounter.BYTES_READ)).isEqualTo(4);
    assertThat(second.count(EngineCounter.MAP_INPUT_RECORDS)).isEqualTo(3);
    assertThat(kept()).containsExactlyInAnyOrderElementsOf(keptBy(second));
  }

  @Test
  void noticesAChangeThatKeepsTheSizeAndTheModificationTime() throws Exception {
    jobs.write("in/d", "d\n".repeat(2000));
    run(JOB);

    Damage.flipUnseen(directory.resolve("in/d"), 2000);

    assertThat(uses(run(JOB))).containsExactly(REUSED, CHANGED);
    assertThat(output()).endsWith("d\ne\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mapper: cat       | mapper: sort              | PROGRAM
          combiner: null    | combiner: cat             | PROGRAM
          reducer: cat      | aggregate: count          | PROGRAM
          perFile: true     | perFile: false            | PROGRAM
          content: first    | content: other            | FILES
          name: disk        | name: other               | FILES
          P: one            | P: two                    | PARAMETERS
          format: text      | format: keyValue          | FORMAT
          format: text      | skip: {records: 1}        | FORMAT
          partitions: 1     | partitions: 2             | PARTITIONING
          1, partitioner: hash | 2, partitioner: totalOrder | PARTITIONING
          keyFields: 1      | keyFields: 2              | PARTITIONING
          keyFields: 1      | sort: [{field: 1, reverse: true}] | PARTITIONING
          maxAttempts: 1    | image: other              | IMAGE
          maxAttempts: 1    | map: {podTemplate: {spec: {hostname: h}}} | IMAGE
          """)
  void aChangeToTheSpecRunsTheMapsAndIsNamed(String old, String changed, Facet facet)
      throws Exception {
    run(JOB);

    assertChanged(run(JOB.replace(old, changed)), facet);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          reducer: cat      | reducer: tac
          compression: none | compression: gzip
          maxAttempts: 1    | reduce: {podTemplate: {spec: {hostname: h}}}
          """)
  void aChangeThatNoMapSeesKeepsTheMaps(String old, String changed) throws Exception {
    String job = JOB.replaceAll("reduce: .*", "");
    run(job);

    assertThat(uses(run(job.replace(old, changed)))).containsExactly(REUSED, REUSED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"disk", "tree/leaf", "tree/new"})
  void aChangeToAFileOfTheProgramRunsTheMaps(String file) throws Exception {
    run(JOB);
    jobs.write(file, "other");

    assertChanged(run(JOB), Facet.FILES);
  }

  @Test
  void soDoesAChangeToAJarOrToTheEngine() throws Exception {
    String job =
        JOB.replaceAll("streaming: .*", "java: {class: '%s', jars: [job.jar]}")
            .formatted(JavaStepsTest.Count.class.getName());
    writeZip("job.jar", "first");
    writeZip("built-in.jar", "first");
    LocalSettings usual = jobs.settings();
    LocalSettings settings =
        new LocalSettings(
            directory,
            usual.environment(),
            List.of(usual.builtInJars().get(0), directory.resolve("built-in.jar")));
    Callable<Progress> run = () -> new LocalRun(JobRunner.spec(job), settings).run(progress -> {});
    RunRecord.of(directory.resolve("out"), run).succeeded();

    writeZip("job.jar", "other");
    assertChanged(RunRecord.of(directory.resolve("out"), run).succeeded(), Facet.FILES);

    writeZip("built-in.jar", "other");
    assertChanged(RunRecord.of(directory.resolve("out"), run).succeeded(), Facet.ENGINE);
  }

  @Test
  void soDoesUnpackingAnArchiveThatWasCopied() throws Exception {
    writeZip("pack.zip", "member");
    String job =
        JOB.replace("from: disk", "from: pack.zip, unpack: false")
            .replace("mapper: cat", "mapper: ls disk");
    run(job);

    assertChanged(run(job.replace("unpack: false", "unpack: true")), Facet.FILES);
    assertThat(output()).isEqualTo("member\nmember\n");
  }

  @Test
  void theFormOfTheOutputCountsForMapsThatWriteIt() throws Exception {
    run(MAP_ONLY);

    assertChanged(run(MAP_ONLY.replace("compression: none", "format: jsonLines")), Facet.OUTPUT);
  }

  @Test
  void aReusedPartFileTakesItsNewNumber() throws Exception {
    run(MAP_ONLY);
    jobs.write("in/a", "a\n");

    assertThat(uses(run(MAP_ONLY))).containsExactly(NOT_KEPT, REUSED, REUSED);
    assertThat(jobs.parts())
        .isEqualTo(Map.of("part-m-00000", "a\n", "part-m-00001", "b\n", "part-m-00002", "d\n"));
  }

  @Test
  void aCsvFileIsMappedAgainOnlyIfTheFirstHeaderChanges() throws Exception {
    String job = JOB.replace("[in], format: text", "[csv], format: csv, header: true");
    jobs.write("csv/b", "x,y\n1,2\n");
    run(job);

    jobs.write("csv/c", "y,x\n4,3\n");
    assertThat(uses(run(job))).containsExactly(REUSED, NOT_KEPT);

    jobs.write("csv/a", "y,x\n");
    assertThat(uses(run(job))).containsExactly(NOT_KEPT, CHANGED, CHANGED);
    assertThat(output()).isEqualTo("2\t1\n4\t3\n");
  }

  @Test
  void aPathThatLeavesOutAFolderOfColumnsRunsTheMaps() throws Exception {
    String job =
        JOB.replace("[in], format: text", "[hive], format: jsonLines, columns: [x, 'day?']");
    jobs.write("hive/day=7/a", "{\"x\": 1}\n");
    run(job);
    assertThat(output()).isEqualTo("1\t7\n");

    assertChanged(run(job.replace("[hive]", "[hive/day=7]")), Facet.INPUT);
    assertThat(output()).doesNotContain("7");
  }

  @Test
  void aFailedRunKeepsItsMapsAndTheOldResult() throws Exception {
    run(JOB);
    jobs.write("in/a", "a\n");

    assertThat(jobs.failure(JOB.replace("reducer: cat", "reducer: exit 3"))).contains("status 3");
    assertThat(output()).isEqualTo("b\nd\n");

    assertThat(uses(run(JOB))).containsExactly(REUSED, REUSED, REUSED);
    assertThat(output()).isEqualTo("a\nb\nd\n");
  }

  @Test
  void aFirstRunThatFailsKeepsItsMapsToo() throws Exception {
    jobs.failure(JOB.replace("reducer: cat", "reducer: exit 3"));

    assertThat(uses(run(JOB))).containsExactly(REUSED, REUSED);
  }

  @ParameterizedTest
  @CsvSource({
    "truncated, DAMAGED",
    "flipped, DAMAGED",
    "another's, DAMAGED",
    "deleted, NOT_KEPT",
    "a folder, NOT_KEPT"
  })
  void aDamagedOrMissingKeptOutputCostsOnlyItsMap(String harm, KeptOutput.Use use)
      throws Exception {
    List<String> names = keptBy(run(JOB));
    Path file = keptFile(names.get(0));
    switch (harm) {
      case "truncated" -> Damage.truncate(file, (int) Files.size(file) - 1);
      case "flipped" -> Damage.flipUnseen(file, (int) Files.size(file) - 5);
      case "another's" -> Files.write(file, Files.readAllBytes(keptFile(names.get(1))));
      case "deleted" -> Files.delete(file);
      default -> {
        Files.delete(file);
        Files.createFile(Files.createDirectory(file).resolve("stray"));
      }
    }

    assertThat(uses(run(JOB.replace("reducer: cat", "reducer: tac")))).containsExactly(use, REUSED);
    assertThat(output()).isEqualTo("d\nb\n");
    assertThat(names).containsAll(kept());
    // A folder goes only with the commit, so the output is kept one run later.
    assertThat(uses(run(JOB))).containsExactly(harm.equals("a folder") ? NOT_KEPT : REUSED, REUSED);
  }

  @Test
  void aKeptOutputDoesNotPassForThatOfAnotherStepOnTheSameFile() throws Exception {
    String step =
        "  - {name: %s, inputs: [{paths: [in/b]}], streaming: {mapper: echo $KMR_STEP}}\n";
    String job =
        STEPS
            + step.formatted("one")
            + step.formatted("two")
            + "  - {name: both, inputs: [{step: one}, {step: two}], streaming: {mapper: cat}, reduce: {partitions: 0}}";
    List<String> names = keptBy(run(job));
    Damage.swap(keptFile(names.get(0)), keptFile(names.get(1)));

    assertThat(uses(run(job.replace("mapper: cat", "mapper: tac")))).containsOnly(DAMAGED);
    assertThat(output()).isEqualTo("one\ntwo\n");
  }

  @Test
  void aRunThatIsNotIncrementalDeletesAllThatWasKept() throws Exception {
    run(JOB);

    run(JOB.replace("incremental: true", "incremental: false"));

    assertThat(directory.resolve("out/_kmr/kept")).doesNotExist();
    assertThat(uses(run(JOB))).containsOnly(NOT_KEPT);
  }

  @Test
  void eachInputOfAJoinGoesByItsOwnMapper() throws Exception {
    String job =
        STEPS
            + "  - {name: join, inputs: [{paths: [in/b], mapper: cat}, {paths: [in/b], mapper: tr b x}], streaming: {}}";
    run(job);

    assertThat(uses(run(job.replace("b x", "b y")))).containsExactly(REUSED, CHANGED);
    assertThat(output()).isEqualTo("b\ny\n");
  }

  @Test
  void aMapThatGetsAStepsResultRunsAgainIfThatDiffers() throws Exception {
    String job =
        STEPS
            + """
              - {name: table, inputs: [{paths: [in/b]}], streaming: {mapper: cut -c1}}
              - {name: look, inputs: [{paths: [in/d]}], files: [{name: t, step: table}], streaming: {mapper: cat - t}}
            """;
    run(job);

    jobs.write("in/b", "but the same\n");
    assertThat(uses(run(job))).containsExactly(CHANGED, REUSED);

    jobs.write("in/b", "x\n");
    assertThat(run(job).maps().get(1).kept().changes()).containsExactly(Facet.FILES);
    assertThat(output()).isEqualTo("d\nx\n");
  }

  @Test
  void aMapInALaterRoundSeesTheCountersOfThisRun() throws Exception {
    String job =
        STEPS
            + """
              - {name: same, inputs: [{paths: [disk]}], streaming: {mapper: echo -, reducer: uniq}}
              - name: look
                inputs: [{paths: [in], format: jsonLines, skip: {records: 100}}]
                files: [{name: t, step: same}]
                streaming: {mapper: 'echo reporter:counter:n,files,1 >&2; echo $KMR_PREVIOUS_COUNTERS'}
                repeat: {from: same, rounds: 2}
            """;
    run(job);
    assertThat(jobs.filesIn("out/_bad")).as("a list for each file and round").hasSize(4);
    jobs.write("in/f", "f\n");

    run(job);

    assertThat(output()).isEqualTo("n.files 3\n".repeat(3));
    assertThat(run(job).count(EngineCounter.MAPS_REUSED)).isEqualTo(kept().size()).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void ifNothingHasChangedNoTaskStartsAndNoPartFileIsTouched(boolean hasSteps) throws Exception {
    String job =
        hasSteps
            ? STEPS
                + """
                  - {name: one, inputs: [{paths: [in]}], streaming: {mapper: cat}, output: {path: early, mode: replace}}
                  - {name: two, streaming: {mapper: cat}}
                """
            : JOB;
    RunRecord first = run(job);
    List<String> parts =
        hasSteps ? List.of("out/part-r-00000", "early/part-r-00000") : List.of("out/part-r-00000");
    List<Object> stamps = stampsOf(parts);
    jobs.write("disk", "first");

    for (int night = 0; night < 2; night++) {
      RunRecord again = run(job + "taskTimeoutSeconds: 99");

      assertThat(again.ranTasks()).isFalse();
      assertThat(again.end().message()).startsWith("Nothing has changed");
      assertThat(again.dataCounters()).isEqualTo(first.dataCounters());
      assertThat(again.count(EngineCounter.MAPS_REUSED)).isEqualTo(2);
      assertThat(again.count(EngineCounter.BYTES_READ)).isZero();
      assertThat(stampsOf(parts)).isEqualTo(stamps);
      assertThat(kept()).containsExactlyInAnyOrderElementsOf(keptBy(first));
    }
    jobs.write("in/a", "a\n");
    assertThat(uses(run(job))).containsExactly(NOT_KEPT, REUSED, REUSED);
  }

  @Test
  void aResultThatHasLostAPartFileIsMadeAgainFromTheKeptMaps() throws Exception {
    run(JOB);
    Files.delete(directory.resolve("out/part-r-00000"));

    assertThat(uses(run(JOB))).containsExactly(REUSED, REUSED);
    assertThat(output()).isEqualTo("b\nd\n");
  }

  @Test
  void stepsThatTradeTheirOutputsHaveChanged() throws Exception {
    String job =
        STEPS
            + """
              - {name: one, inputs: [{paths: [in/b]}], streaming: {mapper: cat}, output: {path: %s, mode: replace}}
              - {name: two, streaming: {mapper: tr b x}, output: {path: %s, mode: replace}}
              - {name: three, streaming: {mapper: cat}}
            """;
    run(job.formatted("left", "right"));

    run(job.formatted("right", "left"));

    assertThat(directory.resolve("left/part-r-00000")).hasContent("x");
  }

  @Test
  void aMarkerThatListsOnlySomeOfTheFilesIsNotTheResults() throws Exception {
    run(MAP_ONLY);
    Path marker = directory.resolve("out/_SUCCESS");
    SuccessMarker whole = Json.read(Files.readAllBytes(marker), SuccessMarker.class);
    Files.write(marker, Json.write(Json.with(whole, "files", whole.files().subList(0, 1))));
    Files.delete(directory.resolve("out/part-m-00001"));

    run(MAP_ONLY);

    assertThat(output()).isEqualTo("b\nd\n");
  }

  private RunRecord run(String yaml) throws Exception {
    return RunRecord.of(directory.resolve("out"), () -> jobs.run(yaml)).succeeded();
  }

  private String output() throws IOException {
    return String.join("", jobs.parts().values());
  }

  private List<String> kept() throws IOException {
    return jobs.filesIn("out/_kmr/kept");
  }

  private Path keptFile(String name) {
    return directory.resolve("out/_kmr/kept").resolve(name);
  }

  private List<Object> stampsOf(List<String> files) throws IOException {
    List<Object> stamps = new ArrayList<>();
    for (String file : files) {
      stamps.add(Files.readAttributes(directory.resolve(file), "unix:ino,ctime"));
    }
    return stamps;
  }

  private void writeZip(String name, String member) throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(directory.resolve(name)))) {
      zip.putNextEntry(new ZipEntry(member));
    }
  }

  private static List<KeptOutput.Use> uses(RunRecord run) {
    return run.maps().stream().map(map -> map.kept().use()).toList();
  }

  private static List<String> keptBy(RunRecord run) {
    return run.maps().stream().map(map -> map.kept().name()).toList();
  }

  private static void assertChanged(RunRecord run, Facet facet) {
    assertThat(uses(run)).containsOnly(CHANGED);
    assertThat(run.maps()).map(map -> map.kept().changes()).containsOnly(List.of(facet));
  }
}
