package io.kubemapreduce.hadooptests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * A Hadoop Streaming command line, whose output folder is its name.
 *
 * @param keyFields see {@link Comparison#assertSameFiles(String, int)}
 */
record StreamingCase(String name, int keyFields, List<String> flags) {
  static final String LIBRARY = "org.apache.hadoop.mapred.";

  /** A character stands for a byte: here are é, bytes that are not UTF-8, and a byte order mark. */
  private static final List<String> FIELDS =
      List.of(
          "",
          "",
          "a",
          "a",
          "b",
          "ab",
          "A",
          " a",
          "7",
          "007",
          "z\0z",
          "\u00c3\u00a9",
          "\u00ff\u00fe",
          "\u00ef\u00bb\u00bf",
          "\"q\\",
          "x".repeat(300));

  /** Takes flags with {@code |} between them. */
  static StreamingCase of(String name, int keyFields, String flags) {
    return new StreamingCase(name, keyFields, List.of(flags.split("\\|")));
  }

  /** Chooses the flags, and writes an input of odd lines. */
  static StreamingCase random(int seed, Path root) throws IOException {
    RandomGenerator random = new SplittableRandom(seed);
    String name = "seed-" + seed;
    String separator = pick(random, List.of("\t", "\t", ".", "::"));
    writeOddLines(root.resolve(name), separator, random);
    int fields = random.nextInt(1, 4);
    int reducers = random.nextInt(5);
    List<String> flags =
        new ArrayList<>(
            List.of(
                "-Dstream.map.output.field.separator=" + separator,
                "-Dstream.num.map.output.key.fields=" + fields,
                // Hadoop's local runner ignores a number of maps, which shows in a job with no
                // reducers.
                "-Dmapreduce.job.maps=" + (reducers == 0 ? 1 : random.nextInt(1, 5))));
    if (random.nextBoolean()) {
      flags.addAll(
          List.of(
              "-Dmapreduce.map.output.key.field.separator=" + separator,
              "-Dmapreduce.partition.keypartitioner.options="
                  + pick(random, List.of("-k1,1", "-k2,2", "-k1.1,1.1", "-k1,2")),
              "-partitioner",
              LIBRARY + "lib.KeyFieldBasedPartitioner"));
    }
    flags.addAll(
        List.of(
            "-input",
            "../" + name,
            "-numReduceTasks",
            Integer.toString(reducers),
            "-mapper",
            pick(random, List.of("cat", "tr ab ba"))));
    flags.addAll(
        pick(
            random,
            List.of(List.of(), List.of("-inputformat", LIBRARY + "KeyValueTextInputFormat"))));
    flags.addAll(pick(random, List.of(List.of(), List.of("-combiner", "cat"))));
    flags.addAll(
        pick(
            random,
            List.of(
                List.of(),
                List.of("-reducer", "cat"),
                List.of("-reducer", "cat"),
                List.of("-reducer", "wc -c"))));
    // A combiner's output is cut at its first tab, whatever the mapper's key was.
    int keyFields = separator.equals("\t") && !flags.contains("-combiner") ? fields : 1;
    return new StreamingCase(name, reducers == 0 ? 0 : keyFields, flags);
  }

  static void writeOddLines(Path folder, String separator, RandomGenerator random)
      throws IOException {
    Files.createDirectories(folder);
    for (int lines : List.of(0, 9, 120)) {
      StringBuilder content = new StringBuilder();
      for (int line = 0; line < lines; line++) {
        content.append(line == 0 ? "" : pick(random, List.of("\n", "\n", "\n", "\r\n", "\r")));
        content.append(
            Stream.generate(() -> pick(random, FIELDS))
                .limit(random.nextInt(5))
                .collect(joining(separator)));
      }
      Files.writeString(folder.resolve("lines-" + lines), content, ISO_8859_1);
    }
  }

  List<String> arguments(String output) {
    return Stream.concat(flags.stream(), Stream.of("-output", output)).toList();
  }

  private static <T> T pick(RandomGenerator random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
