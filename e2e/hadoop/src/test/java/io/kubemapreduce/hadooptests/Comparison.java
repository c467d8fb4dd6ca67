package io.kubemapreduce.hadooptests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The same command under kmr and under Hadoop, side by side. */
record Comparison(Side kmr, Side hadoop, String kmrOutput, String hadoopOutput, String kmrLog) {
  /** Takes what follows {@code hadoop jar}. */
  static Comparison run(Path root, List<String> arguments)
      throws IOException, InterruptedException {
    Side kmr = Side.kmr(root);
    Side hadoop = Side.hadoop(root);
    try (Side.Started ours =
            kmr.start(Stream.concat(Stream.of("hadoop", "jar"), arguments.stream()).toList());
        Side.Started theirs = hadoop.start(arguments)) {
      return new Comparison(kmr, hadoop, ours.await(), theirs.await(), ours.log());
    }
  }

  /** Returns what kmr logged for one program of a batch. */
  String logOf(String name) {
    return logOf(name, kmrLog);
  }

  static String logOf(String name, String batchLog) {
    return Stream.of(batchLog.split("(?m)^Running (?=\\S+$)"))
        .filter(part -> part.startsWith(name + "\n"))
        .findFirst()
        .orElseThrow();
  }

  void assertSucceeded(String name) throws IOException {
    assertThat(hadoop.endOf(name)).as("Hadoop's end of %s", name).isEqualTo("exit 0");
    assertThat(kmr.endOf(name)).as("%s", logOf(name)).isEqualTo("exit 0");
  }

  void assertSameFiles(String output) throws IOException {
    assertSameFiles(output, 0);
  }

  /**
   * Compares an output byte for byte, but for the order of one key's values.
   *
   * @param keyFields how many tab-separated fields make a line's key, or 0 if the order is defined
   */
  void assertSameFiles(String output, int keyFields) throws IOException {
    Map<String, String> expected = hadoop.files(output);
    Map<String, String> actual = kmr.files(output);
    assertThat(actual.keySet())
        .as("the files of %s", output)
        .isNotEmpty()
        .isEqualTo(expected.keySet());
    expected.forEach(
        (name, content) ->
            assertThat(lines(actual.get(name), keyFields))
                .as("%s/%s", output, name)
                .isEqualTo(lines(content, keyFields)));
  }

  /** Sorts each run of lines that have one key. */
  private static List<String> lines(String content, int keyFields) {
    List<String> lines = Arrays.asList(content.split("(?<=\n)"));
    int start = 0;
    for (int end = 1; keyFields > 0 && end <= lines.size(); end++) {
      if (end == lines.size()
          || !keyOf(lines.get(end), keyFields).equals(keyOf(lines.get(start), keyFields))) {
        Collections.sort(lines.subList(start, end));
        start = end;
      }
    }
    return lines;
  }

  private static List<String> keyOf(String line, int fields) {
    return Stream.of(line.split("\t", -1)).limit(fields).toList();
  }
}
