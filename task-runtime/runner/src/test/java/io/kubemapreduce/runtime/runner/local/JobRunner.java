package io.kubemapreduce.runtime.runner.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs jobs locally in a test's directory, from its folder {@code in} to its folder {@code out}.
 */
final class JobRunner {
  private static final long DEFAULT_SORT_BYTES = 4 << 20;

  private final Path directory;

  JobRunner(Path directory) {
    this.directory = directory;
  }

  void write(String file, String content) throws IOException {
    Path path = directory.resolve(file);
    Files.createDirectories(path.getParent());
    Files.writeString(path, content, ISO_8859_1);
  }

  /** Takes the spec as YAML. The input and the output may be left out. */
  LocalRun prepare(String yaml, long sortBytes) throws IOException {
    return new LocalRun(spec(yaml), settings(), sortBytes);
  }

  /** Returns what {@code kmr run --check} finds wrong with a job. */
  Optional<String> check(String yaml) throws IOException, InterruptedException {
    return new JobCheck(spec(yaml), settings()).run(trial -> {});
  }

  /** Makes room for another run. */
  void deleteOutput() throws IOException {
    MoreFiles.deleteRecursively(directory.resolve("out"), RecursiveDeleteOption.ALLOW_INSECURE);
  }

  static JobSpec spec(String yaml) throws IOException {
    YAMLMapper mapper = new YAMLMapper();
    JsonNode paths = mapper.readTree("{input: {paths: [in]}, output: {path: out}}");
    mapper.configOverride(ArrayNode.class).setMergeable(false);
    return mapper.treeToValue(
        mapper.readerForUpdating(paths).<JsonNode>readValue(yaml), JobSpec.class);
  }

  LocalSettings settings() throws IOException {
    Path temporary = Files.createDirectories(directory.resolve("tmp"));
    Path testClasses = Path.of("target/test-classes").toAbsolutePath();
    return new LocalSettings(
        directory, Map.of("TMPDIR", temporary.toString()), List.of(testClasses));
  }

  Progress run(String yaml, long sortBytes) throws IOException, InterruptedException {
    return prepare(yaml, sortBytes).run(progress -> {});
  }

  Progress run(String yaml) throws IOException, InterruptedException {
    return run(yaml, DEFAULT_SORT_BYTES);
  }

  /** Runs a job that must succeed, and returns its part files joined. */
  String output(String yaml) throws IOException, InterruptedException {
    Progress result = run(yaml);
    assertThat(result.phase()).as(result.message()).isEqualTo(Phase.SUCCEEDED);
    return String.join("", parts().values());
  }

  /** Runs a job that must fail, and returns why. */
  String failure(String yaml) throws IOException, InterruptedException {
    Progress result = run(yaml);
    assertThat(result.phase()).isEqualTo(Phase.FAILED);
    return result.message().replace(directory + "/", "");
  }

  /** Returns the output files by name, with a character for each byte. */
  SortedMap<String, String> parts() throws IOException {
    SortedMap<String, String> parts = new TreeMap<>();
    for (String name : filesIn("out")) {
      if (!name.startsWith("_")) {
        parts.put(name, Files.readString(directory.resolve("out").resolve(name), ISO_8859_1));
      }
    }
    return parts;
  }

  List<String> filesIn(String folder) throws IOException {
    Path top = directory.resolve(folder);
    try (Stream<Path> paths = Files.walk(top)) {
      return paths
          .filter(Files::isRegularFile)
          .map(path -> top.relativize(path).toString())
          .sorted()
          .toList();
    }
  }

  static String java(Class<? extends Job> job) {
    return "java: {class: " + job.getName() + "}\n";
  }

  /**
   * Returns the YAML of a script job that is tried once. The settings are YAML, such as "keyFields:
   * 2".
   */
  static String script(String mapper, String... settings) {
    return "maxAttempts: 1\nstreaming: {mapper: %s, %s}\n"
        .formatted(quote(mapper), String.join(", ", settings));
  }

  static String quote(String text) {
    return new TextNode(text).toString();
  }

  static String lines(Stream<String> lines) {
    return lines.map(line -> line + "\n").collect(Collectors.joining());
  }
}
