package io.kubemapreduce.runtime.storage;

import com.google.common.base.Splitter;
import io.kubemapreduce.runtime.task.FatalException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.PatternSyntaxException;

/**
 * Finds the files that a path names: a file, a folder at any depth, or a glob, in which {@code **}
 * stands for any number of folders.
 *
 * <p>A name that exists is taken as it is, even if it looks like a glob. Names that start with
 * {@code _} or {@code .} are skipped, unless the path spells them out.
 */
public final class FileFinder {
  /** The coordinator holds the list of files in memory. */
  public static final int MAX_FILES = 1_000_000;

  /** As in a spec. The search goes one call deeper for each name in a path. */
  private static final int MAX_PATH_LENGTH = 2_048;

  private final Store store;
  private final Location path;
  private final SortedMap<String, StoredFile> found = new TreeMap<>();
  private final Set<Map.Entry<Location, Integer>> searched = new HashSet<>();

  private FileFinder(Store store, Location path) {
    this.store = store;
    this.path = path;
  }

  /** Returns the files in the order of their keys. */
  public static List<StoredFile> find(Store store, Location path) throws IOException {
    if (path.key().length() > MAX_PATH_LENGTH) {
      throw new FatalException("An input's path may have " + MAX_PATH_LENGTH + " characters.");
    }
    FileFinder finder = new FileFinder(store, path);
    finder.search(path.withKey(""), Splitter.on('/').splitToList(path.key()));
    return List.copyOf(finder.found.values());
  }

  private void search(Location folder, List<String> rest) throws IOException {
    if (rest.isEmpty()) {
      store.walk(folder, FileFinder::isVisible, this::add);
      return;
    }
    String name = rest.get(0);
    List<String> after = rest.subList(1, rest.size());
    Location literal = folder.child(name);
    Optional<StoredFile> file = after.isEmpty() ? store.stat(literal) : Optional.empty();
    if (file.isPresent()) {
      add(file.get());
    } else if (!Glob.isPattern(name) || store.anyChild(literal, any -> true).isPresent()) {
      search(literal, after);
    } else if (name.equals("**")) {
      searchAtAnyDepth(folder, after);
    } else {
      searchMatches(folder, compile(name), after);
    }
  }

  private void searchAtAnyDepth(Location folder, List<String> rest) throws IOException {
    if (!searched.add(Map.entry(folder, rest.size()))) {
      return; // Several ** reach one folder in very many ways.
    }
    search(folder, rest);
    if (!rest.isEmpty()) {
      for (Location inner : store.children(folder, "", FileFinder::isVisible).folders()) {
        searchAtAnyDepth(inner, rest);
      }
    }
  }

  private void searchMatches(Location folder, Glob glob, List<String> rest) throws IOException {
    Listing matches = store.children(folder, glob.plainStart(), glob.and(FileFinder::isVisible));
    if (rest.isEmpty()) {
      matches.files().forEach(this::add);
    }
    for (Location inner : matches.folders()) {
      search(inner, rest);
    }
  }

  private Glob compile(String name) {
    try {
      return new Glob(name);
    } catch (PatternSyntaxException e) {
      throw new FatalException(
          "The input "
              + path
              + " does not exist, and "
              + name
              + " is no valid glob; check its brackets and braces.",
          e);
    }
  }

  private void add(StoredFile file) {
    found.put(file.location().key(), file);
    if (found.size() > MAX_FILES) {
      throw new FatalException(
          "The input " + path + " has more than " + MAX_FILES + " files, which is the limit.");
    }
  }

  /** Whether a name is that of data, as opposed to a marker or a tool's own file. */
  public static boolean isVisible(String name) {
    return !name.startsWith("_") && !name.startsWith(".");
  }
}
