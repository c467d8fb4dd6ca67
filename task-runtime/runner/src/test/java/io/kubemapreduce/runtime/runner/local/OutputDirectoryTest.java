package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.quote;
import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that scripts put in {@code $KMR_OUTPUT_DIR}. */
class OutputDirectoryTest {
  private static final String THERE = "cd \"$KMR_OUTPUT_DIR\"; ";
  private static final String TWO_MAPS = "input: {splitSize: 2}\n";

  @TempDir private Path directory;
  private JobRunner jobs;

  @BeforeEach
  void writeInput() throws IOException {
    jobs = new JobRunner(directory);
    jobs.write("in/a", "1\n");
    jobs.write("in/b", "2\n");
  }

  @Test
  void theFilesOfMappersAndReducersAreInTheCommit() throws Exception {
    jobs.output(
        script(
            THERE + "mkdir -p seen/é empty; tee seen/é/${KMR_INPUT_FILE##*/}",
            "reducer: " + quote(THERE + "tee model; touch blank")));

    assertThat(jobs.parts())
        .isEqualTo(
            Map.of(
                "seen/é/a",
                "1\n",
                "seen/é/b",
                "2\n",
                "model",
                "1\n2\n",
                "blank",
                "",
                "part-r-00000",
                "1\n2\n"));
    assertThat(directory.resolve("out/_SUCCESS")).content().contains("seen/é/a", "model");
  }

  @Test
  void aFailedAttemptLeavesNothing() throws Exception {
    String mapper =
        "touch $KMR_OUTPUT_DIR/$KMR_ATTEMPT-${KMR_INPUT_FILE##*/}; [[ $KMR_INPUT_FILE = */a ]] || ! mkdir "
            + directory.resolve("tried");

    jobs.output("streaming: {mapper: " + quote(mapper) + "}");

    assertThat(jobs.filesIn("out"))
        .filteredOn(name -> name.contains("map-") || name.contains("upload-"))
        .hasSize(2)
        .allMatch(name -> name.matches("map-00000\\.1\\.2-[ab]"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"touch x", "if grep -q 1; then touch x; else mkdir -p x/y; touch x/y/z; fi"})
  void twoTasksThatMakeOneNameFailTheJob(String mapper) throws Exception {
    assertThat(jobs.failure(script(THERE + mapper) + TWO_MAPS))
        .contains("map-00000", "map-00001", "out/x");
    assertThat(jobs.parts()).isEmpty();
  }

  @Test
  void soDoesThePartFilesName() throws Exception {
    String mapper = THERE + "tee part-r-00000";
    assertThat(jobs.failure(script(mapper, "perFile: false")))
        .contains("map-00000", "reduce-00000", "two files named out/part-r-00000");
    assertThat(jobs.failure(script("cat", "reducer: " + quote(mapper))))
        .contains("Task reduce-00000", "two files named out/part-r-00000");
    assertThat(jobs.failure(loop(mapper))).contains("two files named", "part-r-00000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          touch _SUCCESS                    | /_SUCCESS", but that name is reserved
          mkdir -p a/_kmr                   | /a/_kmr", but that name is reserved
          mkdir _bad                        | reserved
          ln -s ../files a                  | /a", which is a link or a special file
          mkfifo a                          | special file
          cd ..; rmdir out; ln -s tmp out   | which is a link
          touch $'\\xff'                    | UTF-8
          touch $'a\\nb'                    | control character
          touch same                        | earlier input file
          touch {0..10000}                  | only 10,000 files
          """)
  void whatCannotBePublishedIsNamed(String mapper, String words) throws Exception {
    assertThat(jobs.failure(script(THERE + mapper)))
        .contains("map-00000", "$KMR_OUTPUT_DIR", words);
  }

  @Test
  void aFileThatTheNextRunWouldReadIsRefused() throws Exception {
    jobs.write("in/a.png", "");
    assertThat(jobs.failure(script(THERE + "touch b.png") + "input: {paths: ['*/*.png']}"))
        .contains("lies in the input");
  }

  @Test
  void aCombinerMayMakeNone() throws Exception {
    assertThat(jobs.failure(script("cat", "combiner: " + quote(THERE + "tee a"))))
        .contains("The combiner", "only mappers and reducers");
  }

  @Test
  void norMayAStepWithNoOutput() throws Exception {
    String steps =
        "steps: [{name: one, streaming: {mapper: %s}}, {name: two, streaming: {mapper: cat}}]";
    assertThat(jobs.failure(steps.formatted(quote(THERE + "touch x"))))
        .contains("step one", "writes x", "has no output");
  }

  @Test
  void aLoopPublishesThoseOfItsLastRound() throws Exception {
    jobs.output(loop(THERE + "tee round-$KMR_ROUND"));

    assertThat(jobs.parts()).isEqualTo(Map.of("round-3", "1\n2\n", "part-r-00000", "1\n2\n"));
  }

  private static String loop(String reducer) {
    return "steps: [{name: a, streaming: {mapper: cat, reducer: %s}, repeat: {rounds: 3}}]"
        .formatted(quote(reducer));
  }
}
