package io.kubemapreduce.hadooptests;

import io.kubemapreduce.hadooptests.jobs.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.examples.WordCount;

/** The programs for a {@link Batch}, by name. */
final class Programs {
  static final Path EXAMPLES_JAR = Jars.sourceOf(WordCount.class);

  private final List<String> lines = new ArrayList<>();

  void add(String name, Class<?> main, List<String> arguments) {
    lines.add(name + "\0" + main.getName() + "\0" + String.join("\0", arguments));
  }

  /** Takes arguments that have no spaces. */
  void add(String name, Class<?> main, String arguments) {
    add(name, main, List.of(arguments.split(" ")));
  }

  /** Returns what follows {@code hadoop jar}. */
  List<String> pack(Path folder) throws IOException {
    return pack(folder, EXAMPLES_JAR);
  }

  List<String> pack(Path folder, Path... libraries) throws IOException {
    return List.of(
        Jars.pack(Files.createTempFile(folder, "batch", ".jar"), Batch.class, libraries).toString(),
        Batch.class.getName(),
        Files.write(Files.createTempFile(folder, "batch", ""), lines).toString());
  }
}
