package io.kubemapreduce.runtime.runner.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.plan.Pass;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * A job whose program and settings change at random. Its mappers print all that they can see, so
 * that a stale map shows in the output.
 */
final class NightlyJob {
  /** What can be changed, and how many values it has. */
  enum Knob {
    MAPPER(2),
    COMBINER(3),
    REDUCER(3),
    INLINE_FILE(2),
    DISK_FILE(2),
    DIRECTORY(3),
    UNPACK(2),
    JAR(2),
    PARAMETERS(3),
    PER_FILE(2),
    INPUT_FORMAT(4),
    PATHS(2),
    SPLIT_SIZE(3),
    SKIP(3),
    PARTITIONS(3),
    TOTAL_ORDER(2),
    KEY_FIELDS(2),
    SORT(2),
    ROUNDS(2),
    OUTPUT_FORMAT(4),
    COMPRESSION(2),
    PARTITION_BY(2);

    private final int values;

    Knob(int values) {
      this.values = values;
    }
  }

  enum Shape {
    SCRIPT,
    JAVA,
    MAP_ONLY,
    NAMED_OUTPUTS,
    OWN_FILES,
    CSV_HEADERS,
    HIVE_FOLDERS,
    JOIN,
    EARLIER_OUTPUT,
    RESULT_AS_FILE,
    LOOP,
    LOOP_OF_MAPS;

    boolean readsSide() {
      return this == JOIN || this == RESULT_AS_FILE || this == LOOP;
    }

    private boolean onlyMaps() {
      return this == MAP_ONLY || this == NAMED_OUTPUTS || this == LOOP_OF_MAPS;
    }
  }

  static final String LAST_OUTPUT = "last";

  private static final Set<Knob> OF_OUTPUT =
      EnumSet.of(Knob.OUTPUT_FORMAT, Knob.COMPRESSION, Knob.PARTITION_BY);
  private static final Set<Knob> OF_SHUFFLE =
      EnumSet.of(Knob.COMBINER, Knob.REDUCER, Knob.PARTITIONS, Knob.TOTAL_ORDER);
  private static final Set<Knob> OF_JAVA =
      EnumSet.of(
          Knob.JAR,
          Knob.INLINE_FILE,
          Knob.PARAMETERS,
          Knob.SPLIT_SIZE,
          Knob.SKIP,
          Knob.PARTITIONS,
          Knob.TOTAL_ORDER,
          Knob.OUTPUT_FORMAT,
          Knob.COMPRESSION);

  private final Path directory;
  private final JobRunner files;
  private final Shape shape;
  private final Random random;
  private final Map<Knob, Integer> values = new EnumMap<>(Knob.class);

  /** Those that have yet to be turned, so that even a short run turns many. */
  private final List<Knob> unturned = new ArrayList<>();

  NightlyJob(Path directory, Shape shape, Random random) throws IOException {
    this.directory = directory;
    this.shape = shape;
    this.random = random;
    files = new JobRunner(directory);
    Stream.of(Knob.values()).forEach(knob -> values.put(knob, 0));
    knobs().forEach(knob -> values.put(knob, random.nextInt(knob.values)));
    values.put(Knob.SKIP, 0);
    writeZip("pack.zip", Map.of("member", new byte[1]));
    writeFiles();
  }

  /** Changes one thing, and says which. */
  String turnAKnob() throws IOException {
    if (unturned.isEmpty()) {
      unturned.addAll(knobs());
      Collections.shuffle(unturned, random);
    }
    Knob knob = unturned.remove(0);
    values.put(knob, (values.get(knob) + 1 + random.nextInt(knob.values - 1)) % knob.values);
    writeFiles();
    return knob + " to " + values.get(knob);
  }

  /** Lets all bad records pass again, and returns whether that is a change. */
  boolean allowBadRecords() {
    return values.get(Knob.SKIP) == 2 && values.put(Knob.SKIP, 0) != null;
  }

  Map<Knob, Integer> settings() {
    return new EnumMap<>(values);
  }

  /** Returns the settings of the output, unless the maps are sure to write no file. */
  Map<Knob, Integer> outputOfMaps() {
    boolean writesFiles =
        shape.onlyMaps() || shape == Shape.JAVA || shape == Shape.OWN_FILES || hasBadRecords();
    return writesFiles ? Maps.filterKeys(settings(), OF_OUTPUT::contains) : Map.of();
  }

  /** Returns all that may decide a map's output. While it is the same, the map must be reused. */
  List<Object> causesOf(Pass map, Chunk chunk, NightlyInput input) throws IOException {
    String file = Location.of(directory).pathTo(chunk.file().location());
    Map<Knob, Integer> own = settings();
    own.keySet().removeAll(OF_OUTPUT);
    own.keySet().removeAll(List.of(Knob.REDUCER, Knob.SPLIT_SIZE));
    // The maps of a step named "fed" get what the files of others have given.
    Object others =
        map.step().equals("fed")
            ? List.of(settings(), input.versionsOf(shape == Shape.RESULT_AS_FILE ? "side" : ""))
            : "";
    String path = paths().stream().filter(file::startsWith).findAny().orElse(NightlyInput.SIDE);
    return List.of(
        map.step(),
        map.input(),
        input.versionsOf(file),
        chunk.startBytes(),
        chunk.endBytes(),
        own,
        outputOfMaps(),
        others,
        shape == Shape.CSV_HEADERS ? input.firstHeaderOf(path) : "");
  }

  /** Returns the spec, with all its outputs below one folder. */
  String yaml(String top, boolean isIncremental) {
    return """
        incremental: %s
        maxAttempts: 2
        parameters: {%s}
        files:
          - {name: inline, content: "i%d\\n"}
          - {name: disk, from: disk}
          - {name: tree, from: tree}
          - {name: pack, from: pack.zip, unpack: %s}
        output: %s
        %s
        """
        .formatted(
            isIncremental,
            choose(Knob.PARAMETERS, "FAULTS: %s, P: a", "FAULTS: %s, P: b", "P: a, FAULTS: %s")
                .formatted(directory.resolve("faults")),
            values.get(Knob.INLINE_FILE),
            isOn(Knob.UNPACK),
            output(top + "/" + LAST_OUTPUT),
            program(top + "/earlier"));
  }

  private List<Knob> knobs() {
    return Stream.of(Knob.values())
        .filter(
            knob ->
                switch (knob) {
                  case JAR -> shape == Shape.JAVA;
                  case ROUNDS -> shape == Shape.LOOP || shape == Shape.LOOP_OF_MAPS;
                  case INPUT_FORMAT ->
                      shape != Shape.JAVA
                          && shape != Shape.CSV_HEADERS
                          && shape != Shape.HIVE_FOLDERS;
                  default ->
                      shape == Shape.JAVA
                          ? OF_JAVA.contains(knob)
                          : !shape.onlyMaps() || !OF_SHUFFLE.contains(knob);
                })
        .toList();
  }

  private boolean hasBadRecords() {
    return shape == Shape.CSV_HEADERS
        || shape == Shape.HIVE_FOLDERS
        || values.get(Knob.INPUT_FORMAT) == 3;
  }

  private String program(String earlierOutput) {
    String in = "{%s}".formatted(input(paths()));
    String side = "{%s}".formatted(input(List.of(NightlyInput.SIDE)));
    String mapper = "mapper: " + JobRunner.quote(mapper());
    String script = "streaming: {%s, %s}, reduce: %s".formatted(mapper, streaming(), reduce());
    String table = "files: [{name: table, step: first}]";
    String copy = "{name: copy, streaming: {mapper: cat}, reduce: {partitions: 2}}";
    int rounds = values.get(Knob.ROUNDS) + 1;
    return switch (shape) {
      case JAVA ->
          "input: %s\njava: {class: %s, jars: [job.jar]}\nreduce: %s"
              .formatted(in, Tagger.class.getName(), reduce());
      case JOIN ->
          steps("{name: join, inputs: [%s, %s, %s], %s}".formatted(in, side, side, script));
      case EARLIER_OUTPUT ->
          steps(
              "{name: first, inputs: [%s], %s, output: %s}"
                  .formatted(in, script, output(earlierOutput)),
              copy);
      case RESULT_AS_FILE ->
          steps(
              "{name: first, inputs: [%s], %s}".formatted(side, script),
              "{name: fed, inputs: [%s], %s, %s}".formatted(in, script, table));
      // The table is the same in each round, so only the counters of the one before differ.
      case LOOP ->
          steps(
              "{name: first, inputs: [%s], streaming: {mapper: echo -, reducer: uniq}}"
                  .formatted(side),
              "{name: fed, inputs: [%s], %s, %s, repeat: {from: first, rounds: %d}}"
                  .formatted(in, script, table, rounds + 1));
      case LOOP_OF_MAPS ->
          steps(
              "{name: fed, inputs: [%s], %s, repeat: {rounds: %d}, output: %s}"
                  .formatted(in, script, rounds, output(earlierOutput)),
              copy);
      default ->
          "input: %s\nstreaming: {%s, %s}\nreduce: %s".formatted(in, mapper, streaming(), reduce());
    };
  }

  private static String steps(String... steps) {
    return "input: null\nsteps: [" + String.join(",\n  ", steps) + "]";
  }

  private List<String> paths() {
    return isOn(Knob.PATHS) ? NightlyInput.DAYS : List.of("in");
  }

  private String input(List<String> paths) {
    String format =
        switch (shape) {
          case CSV_HEADERS -> "format: csv, header: true";
          case HIVE_FOLDERS -> "format: csv, header: true, columns: [k, w, 'day?']";
          default ->
              choose(
                  Knob.INPUT_FORMAT,
                  "format: null",
                  "format: keyValue, separator: ','",
                  "format: csv",
                  "format: csv, header: true, columns: [v, w]");
        };
    return "paths: %s, %s, splitSize: %s, skip: {records: %s}"
        .formatted(
            paths,
            format,
            choose(Knob.SPLIT_SIZE, "64Mi", "2000", "1200"),
            choose(Knob.SKIP, "1000", "2000", "1"));
  }

  /** It prints three fields. Another step's part has no name that both kinds of run agree on. */
  private String mapper() {
    return """
        . $FAULTS/mapper
        read inline <inline; read disk <disk; read leaf <tree/leaf; names=(tree/* pack/*)
        [[ $KMR_INPUT_FILE = *.csv ]] && file=${KMR_INPUT_FILE#%s/}
        [ -e table ] && table=$(cksum <table)
        export TAG="m%d $P $inline $disk $leaf ${names[*]} $file $table $KMR_STEP $KMR_ROUND"
        TAG+=${KMR_PREVIOUS_COUNTERS//[$'\\t\\n']/ } OWN=$KMR_OUTPUT_DIR/$KMR_TASK-${file##*/}
        awk -F'[,\\t]' -v own="$OWN" '
          { key = $1; rest = $2; gsub(/\\t/, "|"); print %skey "\\t" rest "\\t" $0 " " ENVIRON["TAG"] }
          %s
          END { print "reporter:counter:test,lines," NR > "/dev/stderr" }'
        """
        .formatted(
            directory,
            values.get(Knob.MAPPER),
            shape == Shape.NAMED_OUTPUTS ? "\"to-\" key \"\\t\" " : "",
            shape == Shape.OWN_FILES ? "{ print $0 ENVIRON[\"TAG\"] > own }" : "");
  }

  /**
   * The combiner and the reducer go line by line, since other splits must give the same records.
   */
  private String streaming() {
    List<String> fields = new ArrayList<>();
    fields.add("perFile: " + !isOn(Knob.PER_FILE));
    fields.add("namedOutputs: " + (shape == Shape.NAMED_OUTPUTS));
    fields.add("keyFields: " + (values.get(Knob.KEY_FIELDS) + 1));
    if (!shape.onlyMaps()) {
      fields.add(choose(Knob.SORT, "sort: null", "sort: [{field: 1, reverse: true}]"));
      fields.add("combiner: " + choose(Knob.COMBINER, "null", "sed s/$/c1/", "sed s/$/c2/"));
      fields.add("reducer: '. $FAULTS/reducer; sed s/$/r%d/'".formatted(values.get(Knob.REDUCER)));
    }
    return String.join(", ", fields);
  }

  private String reduce() {
    return "{partitions: %d, partitioner: %s}"
        .formatted(
            shape.onlyMaps() ? 0 : values.get(Knob.PARTITIONS) + 1,
            choose(Knob.TOTAL_ORDER, "hash", "totalOrder"));
  }

  private String output(String path) {
    return "{path: %s, mode: replace, format: %s, compression: %s, columns: [%s], partitionBy: [%s]}"
        .formatted(
            path,
            choose(Knob.OUTPUT_FORMAT, "text", "csv", "jsonLines", "parquet"),
            choose(Knob.COMPRESSION, "none", "gzip"),
            shape == Shape.JAVA ? "{name: a}, {name: c}" : "{name: a}, {name: b}, {name: c}",
            choose(Knob.PARTITION_BY, "", "a"));
  }

  /** Writes them all anew, which must not count as a change. */
  private void writeFiles() throws IOException {
    files.write("disk", "d" + values.get(Knob.DISK_FILE) + "\n");
    files.write("tree/leaf", choose(Knob.DIRECTORY, "l0\n", "l1\n", "l0\n"));
    Files.deleteIfExists(directory.resolve("tree/twig"));
    if (values.get(Knob.DIRECTORY) == 2) {
      files.write("tree/twig", "");
    }
    String code = Tagger.class.getName().replace('.', '/') + ".class";
    writeZip(
        "job.jar",
        new TreeMap<>(
            Map.of(
                code,
                Resources.toByteArray(Resources.getResource(code)),
                "tag",
                ("j" + values.get(Knob.JAR)).getBytes(UTF_8))));
  }

  private void writeZip(String name, Map<String, byte[]> members) throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(directory.resolve(name)))) {
      for (Map.Entry<String, byte[]> member : members.entrySet()) {
        ZipEntry entry = new ZipEntry(member.getKey());
        entry.setTime(0);
        zip.putNextEntry(entry);
        zip.write(member.getValue());
      }
    }
  }

  private boolean isOn(Knob knob) {
    return values.get(knob) == 1;
  }

  private String choose(Knob knob, String... choices) {
    return choices[values.get(knob)];
  }
}
