package io.kubemapreduce.crds.yaml;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file of jobs, as a command line names it: {@code FILE}, or {@code FILE#NAME} for one of them.
 *
 * @param name null for all the file's jobs
 */
public record JobSelection(Path path, @Nullable String name) {
  /** A # is part of the path if there is such a file. */
  public static JobSelection parse(String text) {
    int mark = text.lastIndexOf('#');
    return mark <= 0 || mark < text.lastIndexOf('/') || Files.exists(Path.of(text))
        ? new JobSelection(Path.of(text), null)
        : new JobSelection(Path.of(text.substring(0, mark)), text.substring(mark + 1));
  }

  /** Returns the file that a word stands for, unless it is rather a job's name or a folder. */
  public static Optional<JobSelection> ifMeantBy(String word) {
    return Optional.of(parse(word))
        .filter(
            file -> Files.isRegularFile(file.path) && CharMatcher.anyOf("./#").matchesAnyOf(word));
  }

  /** Returns where the jobs' relative paths start. */
  public Path folder() {
    return requireNonNull(path.toAbsolutePath().getParent());
  }

  public JobSelection picking(String job) {
    return new JobSelection(path, job);
  }

  @Override
  public String toString() {
    return name == null ? path.toString() : path + "#" + name;
  }

  /** Returns the documents that are meant, which are at least one. */
  List<Field> documents() throws InvalidJobException {
    List<Field> all = YamlFile.documents(path);
    if (all.isEmpty()) {
      throw new InvalidJobException(path.toString(), "the file holds no job");
    }
    if (name == null) {
      return all;
    }
    List<String> names = namesOf(all);
    if (!names.contains(name)) {
      throw new InvalidJobException(
          path.toString(),
          "no job is named '%s'; the file holds %s".formatted(name, String.join(", ", names)));
    }
    if (names.indexOf(name) != names.lastIndexOf(name)) {
      throw all.get(names.lastIndexOf(name))
          .get("metadata")
          .get("name")
          .error(RunOrder.UNIQUE_NAME);
    }
    return List.of(all.get(names.indexOf(name)));
  }

  /** Returns the one document that is meant. */
  Field document() throws InvalidJobException {
    List<Field> meant = documents();
    if (meant.size() > 1) {
      throw new InvalidJobException(
          path.toString(),
          "the file holds %s; choose one with %s#NAME"
              .formatted(String.join(", ", namesOf(meant)), path));
    }
    return meant.get(0);
  }

  static String nameOf(Field document) throws InvalidJobException {
    Field name = document.get("metadata").get("name");
    return name.isSet() ? name.text() : "job";
  }

  private static List<String> namesOf(List<Field> documents) throws InvalidJobException {
    List<String> names = new ArrayList<>();
    for (Field document : documents) {
      names.add(nameOf(document));
    }
    return names;
  }
}
