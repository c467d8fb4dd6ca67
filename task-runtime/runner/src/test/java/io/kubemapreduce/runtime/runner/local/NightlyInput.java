package io.kubemapreduce.runtime.runner.local;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Input files that change at random. Each is CSV with a header in a Hive folder, so that any shape
 * of job can read them.
 */
final class NightlyInput {
  static final List<String> DAYS = List.of("in/day=1", "in/day=2");
  static final String SIDE = "side";

  /** A file's version has checksums of this much of each end. */
  private static final int END_BYTES = 1024;

  private static final int LARGE_FILE_ROWS = 190;

  /** What may happen to the files. */
  enum Change {
    ADD,
    REWRITE,
    CHANGE_UNSEEN,
    APPEND,
    DELETE,
    RENAME,
    SWAP
  }

  private final Path directory;
  private final Random random;
  private final List<String> folders;

  /** By each file's path, a number that is new with each change to it. */
  private final SortedMap<String, Integer> generations = new TreeMap<>();

  private int changes;

  NightlyInput(Path directory, Random random, boolean hasSide) throws IOException {
    this.directory = directory;
    this.random = random;
    folders = new ArrayList<>(DAYS);
    if (hasSide) {
      folders.add(SIDE);
    }
    for (String folder : folders) {
      write(newNameIn(folder), 4);
    }
    write(newNameIn(DAYS.get(0)), LARGE_FILE_ROWS);
  }

  /** Returns the generations of the files whose paths start so. */
  Map<String, Integer> versionsOf(String start) {
    return new TreeMap<>(Maps.filterKeys(generations, name -> name.startsWith(start)));
  }

  /** Returns the header of the first file whose path starts so. */
  String firstHeaderOf(String start) throws IOException {
    return Files.readAllLines(directory.resolve(generations.tailMap(start).firstKey())).get(0);
  }

  /** Returns what it has done. */
  String apply(Change change) throws IOException {
    String file = pick(List.copyOf(generations.keySet()));
    Path path = directory.resolve(file);
    String folder = file.substring(0, file.lastIndexOf('/'));
    boolean mayLeave = versionsOf(folder).size() > 1;
    switch (change) {
      case ADD -> file = write(newNameIn(pick(folders)), random.nextInt(6));
      case REWRITE -> write(file, random.nextInt(6));
      case CHANGE_UNSEEN -> file = changeUnseen(file);
      case APPEND -> {
        Files.writeString(path, rows(1 + random.nextInt(3)), StandardOpenOption.APPEND);
        note(file);
      }
      case DELETE -> {
        if (mayLeave) {
          Files.delete(path);
          generations.remove(file);
        }
      }
      case RENAME -> {
        String name = newNameIn(mayLeave ? pick(folders) : folder);
        Files.move(path, directory.resolve(name));
        generations.remove(file);
        file += " to " + note(name);
      }
      case SWAP -> {
        String other = pick(List.copyOf(generations.keySet()));
        Damage.swap(path, directory.resolve(other));
        file = note(file) + " and " + note(other);
      }
    }
    return change + " " + file;
  }

  /** Changes a digit that is far from both ends, or makes a file that has one. */
  private String changeUnseen(String otherwise) throws IOException {
    for (String file : generations.keySet()) {
      String content = Files.readString(directory.resolve(file));
      if (content.length() > 2 * END_BYTES + 100) {
        // The last digit of a row that is not bad.
        Matcher row = Pattern.compile("\\d\\d\n").matcher(content);
        checkState(row.find(END_BYTES + random.nextInt(30)));
        Damage.flipUnseen(directory.resolve(file), row.start() + 1);
        return note(file);
      }
    }
    return write(otherwise, LARGE_FILE_ROWS) + ", by making it large";
  }

  private String write(String file, int rows) throws IOException {
    new JobRunner(directory).write(file, pick(List.of("k,v,w\n", "v,k,w\n")) + rows(rows));
    return note(file);
  }

  /** Some lack a field, which makes them bad records. */
  private String rows(int count) {
    return JobRunner.lines(
        Stream.generate(
                () ->
                    (random.nextInt(8) == 0 ? "k%1$d,k%2$d" : "k%d,k%d,%d")
                        .formatted(
                            random.nextInt(4),
                            random.nextInt(4),
                            100_000 + random.nextInt(900_000)))
            .limit(count));
  }

  private String newNameIn(String folder) {
    return folder + "/" + (char) ('a' + random.nextInt(26)) + changes + ".csv";
  }

  private String note(String file) {
    generations.put(file, ++changes);
    return file;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
