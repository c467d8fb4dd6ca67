package io.kubemapreduce.hadooptests;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.hadooptests.jobs.OwnCommitter;
import io.kubemapreduce.hadooptests.jobs.Pipeline;
import io.kubemapreduce.runtime.model.protocol.DriverApi;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.examples.MultiFileWordCount;
import org.apache.hadoop.examples.RandomWriter;
import org.apache.hadoop.examples.WordMean;
import org.apache.hadoop.examples.terasort.TeraGen;
import org.apache.hadoop.streaming.StreamJob;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The names by which a coordinator knows a driver's jobs again after a restart. */
class FingerprintIT {
  private static final String SETTINGS =
      "<configuration><property><name>limit</name><value>%d</value></property></configuration>";

  @TempDir private Path root;
  private final Programs programs = new Programs();

  @BeforeEach
  void prepare() throws IOException {
    for (String name : List.of("in", "table", "script")) {
      Files.setLastModifiedTime(write(name, "old"), FileTime.fromMillis(1_000));
    }
    write("settings.xml", SETTINGS.formatted(1));
    zip("library.jar", "old");
  }

  @Test
  void twoRunsGiveTheSameUntilTheInputChanges() throws Exception {
    add(WordMean.class, "-files ~/table -libjars ~/library.jar ~/in ~/out/plain");
    add(MultiFileWordCount.class, "~/in ~/out/combined");
    add(StreamJob.class, "-input ~/in -output ~/out/streaming -mapper cat -file ~/script");
    add(Pipeline.class, "~/in ~/in ~/out/multiple");
    List<String> batch = programs.pack(root);
    List<String> first = namesOf(batch);
    write("table", "old");
    Thread.sleep(2_000); // So that Streaming packs another time into its jar.

    assertThat(namesOf(batch)).isEqualTo(first).allMatch(name -> name.matches("[0-9a-f]{64}"));
    write("in", "new");
    assertThat(namesOf(batch)).hasSizeGreaterThanOrEqualTo(4).doesNotContainAnyElementsOf(first);
  }

  @ParameterizedTest
  @ValueSource(strings = {"setting", "cached file", "library", "jar"})
  void aChangeGivesAnother(String what) throws Exception {
    add(WordMean.class, "-conf ~/settings.xml -files ~/table -libjars ~/library.jar ~/in ~/out");
    List<String> batch = programs.pack(root, Programs.EXAMPLES_JAR, zip("inner.jar", "old"));
    List<String> first = namesOf(batch);
    assertThat(namesOf(batch)).hasSize(1).isEqualTo(first);

    switch (what) {
      case "setting" -> write("settings.xml", SETTINGS.formatted(2));
      case "cached file" -> write("table", "new");
      case "library" -> zip("library.jar", "new");
      default -> batch = programs.pack(root, Programs.EXAMPLES_JAR, zip("inner.jar", "new"));
    }

    assertThat(namesOf(batch)).hasSize(1).isNotEqualTo(first);
  }

  @Test
  void jobsThatReadNoFilesOrCommitByThemselvesAreNeverTheSame() throws Exception {
    add(TeraGen.class, "10 ~/out/rows");
    add(RandomWriter.class, "~/out/random");
    add(
        StreamJob.class,
        "-Dmapred.output.committer.class=%s -input ~/in -output ~/out/own -mapper cat"
            .formatted(OwnCommitter.class.getName()));
    List<String> batch = programs.pack(root);

    assertThat(namesOf(batch)).hasSize(3).doesNotContainAnyElementsOf(namesOf(batch));
  }

  private void add(Class<?> main, String arguments) {
    programs.add(root + "/" + main.getSimpleName(), main, arguments.replace("~", root.toString()));
  }

  private List<String> namesOf(List<String> batch) throws Exception {
    Scratch.deleteTree(root.resolve("out"));
    return Submissions.of(batch).stream().map(DriverApi.Submission::program).toList();
  }

  private Path write(String name, String content) throws IOException {
    return Files.writeString(root.resolve(name), content);
  }

  private Path zip(String name, String content) throws IOException {
    return Jars.zip(root.resolve(name), Map.of("entry", write("entry", content)));
  }
}
