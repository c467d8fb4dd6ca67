package io.kubemapreduce.runtime.runner.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** The whole engine against a MapReduce that is too plain to be wrong. */
class EnginePropertyTest {
  /**
   * Lists where each word stands. Its combiner is not commutative, so any change of order shows.
   */
  static final class Index implements Job {
    @Override
    public Pipeline<Text, String> define(TaskContext context) {
      Pipeline<Text, String> pipeline =
          Input.lines()
              .<Text, String>map(
                  Codecs.TEXT,
                  Codecs.STRING,
                  (offset, line, out) -> {
                    String file = Path.of(context.inputFile()).getFileName().toString();
                    line.words().forEach(word -> out.emit(word, file + "@" + offset));
                  })
              .reduce((word, places, out) -> out.write(word, String.join(",", places)));
      return context.parameter("COMBINE").equals("true")
          ? pipeline.combine((earlier, later) -> earlier + "," + later)
          : pipeline;
    }
  }

  @Property(tries = 40, seed = "1", shrinking = ShrinkingMode.OFF)
  void equalsAPlainMapReduce(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    try (Scratch scratch = new Scratch(Path.of("target").toAbsolutePath(), "engine")) {
      JobRunner jobs = new JobRunner(scratch.directory());
      SortedMap<String, String> files = new TreeMap<>();
      for (int i = random.nextInt(4); i >= 0; i--) {
        files.put("file" + i, randomText(random));
        jobs.write("in/file" + i, files.get("file" + i));
      }
      int bytes = files.values().stream().mapToInt(String::length).sum();
      int splitSize = 1 + bytes / 40 + random.nextInt(1 + (bytes >> random.nextInt(8)));
      int partitions = 1 + random.nextInt(6);

      Progress result =
          jobs.run(
              JobRunner.java(Index.class)
                  + "input: {splitSize: %d}\nreduce: {partitions: %d}\nparameters: {COMBINE: '%s'}"
                      .formatted(splitSize, partitions, random.nextBoolean()),
              1 << (10 + random.nextInt(10)));

      assertThat(result.phase()).as(result.message()).isEqualTo(Phase.SUCCEEDED);
      assertThat(jobs.parts()).isEqualTo(plainMapReduce(files, partitions));
    }
  }

  private static String randomText(Random random) {
    String alphabet = "ab\0\u00e9\u00ffcdefg".substring(0, 1 + random.nextInt(10));
    String prefix = "a-long-common-prefix".substring(random.nextInt(21));
    StringBuilder text = new StringBuilder();
    for (int words = random.nextInt(1 << random.nextInt(12)); words > 0; words--) {
      text.append(prefix);
      random
          .ints(random.nextInt(4), 0, alphabet.length())
          .forEach(i -> text.append(alphabet.charAt(i)));
      text.append(" \t\n\n".charAt(random.nextInt(4)));
    }
    return text + (random.nextBoolean() ? "end" : "");
  }

  private static SortedMap<String, String> plainMapReduce(
      SortedMap<String, String> files, int partitions) {
    SortedMap<String, List<String>> places = new TreeMap<>();
    files.forEach(
        (name, text) ->
            Pattern.compile("[^ \t\n]+")
                .matcher(text)
                .results()
                .forEach(
                    word ->
                        places
                            .computeIfAbsent(word.group(), first -> new ArrayList<>())
                            .add(name + "@" + (text.lastIndexOf('\n', word.start()) + 1))));
    SortedMap<String, String> parts = new TreeMap<>();
    IntStream.range(0, partitions).forEach(partition -> parts.put("part-r-0000" + partition, ""));
    places.forEach(
        (word, list) -> {
          int partition =
              (Arrays.hashCode(word.getBytes(ISO_8859_1)) & Integer.MAX_VALUE) % partitions;
          parts.merge(
              "part-r-0000" + partition,
              word + "\t" + String.join(",", list) + "\n",
              String::concat);
        });
    return parts;
  }
}
