package io.kubemapreduce.runtime.storage;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.kubemapreduce.runtime.task.FatalException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An input's path as a pattern: the runs of names, each perhaps a glob, that it stands for. */
public final class PathPattern {
  static final String ANY_DEPTH = "**";

  /** As in a spec. A search goes one call deeper for each name in a path. */
  private static final int MAX_LENGTH = 2_048;

  /** Each pair of braces multiplies them. */
  private static final int MAX_ALTERNATIVES = 1_000;

  private final Location path;

  public PathPattern(Location path) {
    if (path.key().length() > MAX_LENGTH) {
      throw new FatalException("An input's path may have " + MAX_LENGTH + " characters.");
    }
    this.path = path;
  }

  /** Returns the path up to its first glob, which holds all that it can match. */
  public Location base() {
    return path.withKey(
        namesOf(path.key()).stream()
            .takeWhile(name -> !Glob.isPattern(name))
            .collect(Collectors.joining("/")));
  }

  /** Whether the path would take in a file that need not exist yet. */
  public boolean matches(Location file) {
    return file.withKey("").equals(path.withKey(""))
        && Stream.concat(Stream.of(namesOf(path.key())), alternatives().stream())
            .anyMatch(pattern -> matches(pattern, namesOf(file.key())));
  }

  /** Spells out the braces that span several names. The others are left to {@link Glob}. */
  List<List<String>> alternatives() {
    List<List<String>> done = new ArrayList<>();
    Deque<String> open = new ArrayDeque<>(List.of(path.key()));
    while (!open.isEmpty()) {
      String key = open.remove();
      List<String> choices = choicesIn(key);
      if (choices.isEmpty()) {
        done.add(namesOf(key));
      }
      open.addAll(choices);
      if (done.size() + open.size() > MAX_ALTERNATIVES) {
        throw new FatalException(
            "The braces of %s stand for more than %d paths, which is the limit."
                .formatted(path, MAX_ALTERNATIVES));
      }
    }
    return done;
  }

  static List<String> namesOf(String key) {
    return key.isEmpty() ? List.of() : Splitter.on('/').splitToList(key);
  }

  /** Returns a key for each choice in the first braces that hold a slash, if any do. */
  private static List<String> choicesIn(String key) {
    List<Integer> cuts = new ArrayList<>();
    int depth = 0;
    for (int i = 0; i < key.length(); i++) {
      char next = key.charAt(i);
      if (next == '\\') {
        i++;
      } else if (next == '{' && ++depth == 1) {
        cuts = new ArrayList<>(List.of(i));
      } else if (next == ',' && depth == 1) {
        cuts.add(i);
      } else if (next == '}'
          && depth > 0
          && --depth == 0
          && key.lastIndexOf('/', i) > cuts.get(0)) {
        cuts.add(i);
        return choicesBetween(key, cuts);
      }
    }
    return List.of();
  }

  private static List<String> choicesBetween(String key, List<Integer> cuts) {
    String before = key.substring(0, cuts.get(0));
    String after = key.substring(cuts.get(cuts.size() - 1) + 1);
    return IntStream.range(1, cuts.size())
        .mapToObj(i -> before + key.substring(cuts.get(i - 1) + 1, cuts.get(i)) + after)
        .map(choice -> CharMatcher.is('/').trimAndCollapseFrom(choice, '/'))
        .toList();
  }

  /** Follows the pattern with the set of how many of the names it may have matched so far. */
  private static boolean matches(List<String> pattern, List<String> names) {
    BitSet matched = new BitSet();
    matched.set(0);
    for (String step : pattern) {
      BitSet next = new BitSet();
      for (int count : matched.stream().toArray()) {
        if (step.equals(ANY_DEPTH)) {
          next.set(count, count + visibleFrom(names, count) + 1);
        } else if (count < names.size() && matches(step, names.get(count))) {
          next.set(count + 1);
        }
      }
      matched = next;
    }
    return matched.stream().anyMatch(count -> count + visibleFrom(names, count) == names.size());
  }

  private static boolean matches(String step, String name) {
    try {
      return step.equals(name) || (FileFinder.isVisible(name) && new Glob(step).test(name));
    } catch (PatternSyntaxException plainName) {
      return false;
    }
  }

  private static int visibleFrom(List<String> names, int first) {
    return (int) names.stream().skip(first).takeWhile(FileFinder::isVisible).count();
  }
}
