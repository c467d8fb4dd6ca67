package io.kubemapreduce.runtime.storage;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.GlobSyntax;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * Finds the files that a path names: a file, a folder at any depth, or a glob, in which {@code **}
 * stands for any number of folders.
 *
 * <p>A name that exists is taken as it is, even if it looks like a glob. Names that are not
 * {@linkplain #isVisible visible} are skipped, unless the path spells them out.
 */
public final class FileFinder {
  /** The coordinator holds the list of files in memory. */
  public static final int MAX_FILES = 1_000_000;

  /** Hears where a search has been, to learn of what lies beside the files. */
  public interface Listener {
    /** The search has looked for certain names in a folder. */
    default void searched(Location folder) {}

    /** The search has taken all of a folder but this. */
    default void skipped(Location hidden) {}
  }

  private final Store store;
  private final Location path;
  private final Listener listener;
  private final SortedMap<String, StoredFile> found = new TreeMap<>();
  private final Set<Map.Entry<Location, Integer>> searched = new HashSet<>();

  private FileFinder(Store store, Location path, Listener listener) {
    this.listener = listener;
    this.store = store;
    this.path = path;
  }

  /** Returns the files in the order of their keys. */
  public static List<StoredFile> find(Store store, Location path) throws IOException {
    return find(store, path, new Listener() {});
  }

  public static List<StoredFile> find(Store store, Location path, Listener listener)
      throws IOException {
    List<List<String>> alternatives = new PathPattern(path).alternatives();
    List<String> asWritten = Location.namesOf(path.key());
    FileFinder finder = new FileFinder(store, path, listener);
    for (List<String> names :
        alternatives.contains(asWritten) || finder.existsAsWritten()
            ? List.of(asWritten)
            : alternatives) {
      finder.searched.clear();
      finder.search(path.withKey(""), names);
    }
    return List.copyOf(finder.found.values());
  }

  /**
   * Whether a name is that of data, as opposed to a marker, a tool's own file or a copy that is
   * under way. The rule is Spark's.
   */
  public static boolean isVisible(String name) {
    return !name.startsWith(".")
        && !(name.startsWith("_") && !name.contains("="))
        && !name.endsWith("._COPYING_")
        && !name.endsWith("_$folder$");
  }

  private void search(Location folder, List<String> rest) throws IOException {
    if (rest.isEmpty()) {
      store.walk(folder, FileFinder::isVisible, this::add, listener::skipped);
      return;
    }
    listener.searched(folder);
    String name = rest.get(0);
    List<String> after = rest.subList(1, rest.size());
    List<Location> literals = spellings(name).stream().map(folder::child).toList();
    for (Location literal : literals) {
      Optional<StoredFile> file = after.isEmpty() ? store.stat(literal) : Optional.empty();
      file.ifPresent(this::add);
      // In S3 a name may be an object's and a folder's at once.
      if (file.isPresent()
          || (literals.size() == 1 && !GlobSyntax.isPattern(name))
          || isFolder(literal)) {
        search(literal, after);
        return;
      }
    }
    if (name.equals(PathPattern.ANY_DEPTH)) {
      searchAtAnyDepth(folder, after.stream().dropWhile(name::equals).toList());
    } else if (GlobSyntax.isPattern(name)) {
      searchMatches(folder, compile(name), after);
    }
  }

  /**
   * Returns what a name may be if it is no glob: the text that its escapes spell, or else itself.
   */
  private static List<String> spellings(String name) {
    return Stream.of(GlobSyntax.unescape(name), name).distinct().toList();
  }

  private boolean existsAsWritten() throws IOException {
    for (String key : spellings(path.key())) {
      if (store.stat(path.withKey(key)).isPresent() || isFolder(path.withKey(key))) {
        return true;
      }
    }
    return false;
  }

  private boolean isFolder(Location location) throws IOException {
    return store.anyChild(location, any -> true).isPresent();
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
}
