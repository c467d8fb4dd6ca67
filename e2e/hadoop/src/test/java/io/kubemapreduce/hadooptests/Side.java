package io.kubemapreduce.hadooptests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.util.RunJar;

/** The packaged kmr, Hadoop's local runner or YARN, with a working directory of its own. */
final class Side {
  static final Path HADOOP_LIBRARY =
      Path.of("../../hadoop/target/lib").toAbsolutePath().normalize();

  final Path directory;
  private final List<String> command;

  private Side(Path directory, List<String> command) throws IOException {
    this.directory = Files.createDirectories(directory);
    this.command = command;
  }

  private static Side ofJava(Path directory, String... launch) throws IOException {
    Path temporary = Files.createDirectories(directory.resolve("tmp"));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:ActiveProcessorCount=2",
                "-Djava.io.tmpdir=" + temporary,
                "-Dhadoop.tmp.dir=" + temporary));
    command.addAll(List.of(launch));
    return new Side(directory, command);
  }

  static Side kmr(Path root) throws IOException {
    return ofJava(
        root.resolve("kmr"),
        "-Dkmr.hadoopLibrary=" + HADOOP_LIBRARY,
        "-jar",
        Path.of("../../cli/target/kmr-cli.jar").toAbsolutePath().toString());
  }

  /** It takes what follows {@code hadoop jar}. */
  static Side hadoop(Path root) throws IOException {
    return ofJava(
        root.resolve("hadoop"),
        "-cp",
        System.getProperty("java.class.path"),
        RunJar.class.getName());
  }

  /** It takes what follows {@code hadoop jar}, and starts a cluster for it. */
  static Side yarn(Path root) throws IOException {
    return new Side(
        root.resolve("yarn"),
        List.of(Path.of("../../benchmarks/peers/peers").toAbsolutePath().toString(), "yarn"));
  }

  Started start(List<String> arguments) throws IOException {
    Path stdout = Files.createTempFile(directory, "stdout", "");
    Path stderr = Files.createTempFile(directory, "stderr", "");
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(command.stream(), arguments.stream()).toList());
    return new Started(
        builder
            .directory(directory.toFile())
            .redirectOutput(stdout.toFile())
            .redirectError(stderr.toFile())
            .start(),
        stdout,
        stderr);
  }

  /** Returns how a program of a batch ended. */
  String endOf(String name) throws IOException {
    return Files.readString(directory.resolve(name + ".end"));
  }

  /**
   * Returns an output's visible files, with a character for each byte. A SequenceFile has a random
   * marker, so it is given as its records.
   */
  SortedMap<String, String> files(String output) throws IOException {
    Path folder = directory.resolve(output);
    SortedMap<String, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        String name = folder.relativize(file).toString();
        if (!name.matches("(.*/)?[._].*")) {
          String content = Files.readString(file, ISO_8859_1);
          files.put(name, content.startsWith("SEQ") ? recordsOf(file) : content);
        }
      }
    }
    return files;
  }

  private static String recordsOf(Path file) throws IOException {
    StringBuilder records = new StringBuilder();
    try (SequenceFile.Reader reader =
        new SequenceFile.Reader(
            new Configuration(),
            SequenceFile.Reader.file(new org.apache.hadoop.fs.Path(file.toUri())))) {
      for (Object key = reader.next((Object) null); key != null; key = reader.next(key)) {
        records.append(key).append('\t').append(reader.getCurrentValue((Object) null)).append('\n');
      }
    }
    return records.toString();
  }

  /** A process, with the files that take its output. */
  record Started(Process process, Path stdout, Path stderr) implements AutoCloseable {
    /** Returns the standard output of a process that must succeed. */
    String await() throws IOException, InterruptedException {
      return await(Duration.ofMinutes(3));
    }

    String await(Duration timeout) throws IOException, InterruptedException {
      try {
        assertThat(process.waitFor(timeout.toSeconds(), TimeUnit.SECONDS))
            .as("ended, after:%n%s", log())
            .isTrue();
        assertThat(process.exitValue()).as("the exit code, after:%n%s", log()).isZero();
        return Files.readString(stdout, ISO_8859_1);
      } finally {
        close();
      }
    }

    String log() throws IOException {
      return Files.readString(stderr, ISO_8859_1);
    }

    @Override
    public void close() {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
