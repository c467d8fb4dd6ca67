package io.kubemapreduce.runtime.storage;

import com.google.common.base.CharMatcher;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.GlobSyntax;
import io.kubemapreduce.runtime.model.file.Location;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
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

  /** How many names of a run have been matched. */
  private record Place(int run, int matched) {}

  private final Location path;
  private final List<List<String>> alternatives;
  private final List<List<String>> runs;
  private final Map<String, Predicate<String>> globs = new ConcurrentHashMap<>();

  public PathPattern(Location path) {
    if (path.key().length() > MAX_LENGTH) {
      throw new FatalException("An input's path may have " + MAX_LENGTH + " characters.");
    }
    this.path = path;
    alternatives = expandBraces(path);
    runs =
        Stream.concat(Stream.of(Location.namesOf(path.key())), alternatives.stream())
            .distinct()
            .toList();
  }

  /**
   * Returns the path up to its first glob, with no escapes. It holds all that the path can match.
   */
  public Location base() {
    return path.withKey(
        Location.namesOf(path.key()).stream()
            .takeWhile(name -> !GlobSyntax.isPattern(name))
            .map(GlobSyntax::unescape)
            .collect(Collectors.joining("/")));
  }

  /** Returns the pattern with another folder, such as a link's target, in place of its base. */
  public PathPattern withBase(Location folder) {
    Stream<String> start =
        Location.namesOf(GlobSyntax.escape(folder.key(), /* mayBeInSet= */ false)).stream();
    Stream<String> rest =
        Location.namesOf(path.key()).stream().dropWhile(name -> !GlobSyntax.isPattern(name));
    return new PathPattern(
        folder.withKey(Stream.concat(start, rest).collect(Collectors.joining("/"))));
  }

  /** Tells which files the path would take in, by their paths in a folder. None need exist yet. */
  public Predicate<String> within(Location folder) {
    if (!folder.withKey("").equals(path.withKey(""))) {
      return none -> false;
    }
    Set<Place> reached =
        follow(IntStream.range(0, runs.size()).mapToObj(run -> new Place(run, 0)), folder.key());
    return file -> follow(reached.stream(), file).stream().anyMatch(place -> next(place).isEmpty());
  }

  List<List<String>> alternatives() {
    return alternatives;
  }

  /** Spells out the braces that span several names. The others are left to {@link Glob}. */
  private static List<List<String>> expandBraces(Location path) {
    List<List<String>> done = new ArrayList<>();
    Deque<String> open = new ArrayDeque<>(List.of(path.key()));
    while (!open.isEmpty()) {
      String key = open.remove();
      List<String> choices = choicesIn(key);
      if (choices.isEmpty()) {
        done.add(Location.namesOf(key));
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

  /** Returns where in the runs the names of a key may lead. */
  private Set<Place> follow(Stream<Place> starts, String key) {
    Set<Place> places = withAnyDepthPassed(starts);
    for (String name : Location.namesOf(key)) {
      places = withAnyDepthPassed(places.stream().flatMap(place -> step(place, name).stream()));
    }
    return places;
  }

  /** The end of a run takes in a folder at any depth, as {@code **} does. */
  private Optional<Place> step(Place place, String name) {
    String wanted = next(place).orElse(ANY_DEPTH);
    boolean isVisible = FileFinder.isVisible(name);
    if (wanted.equals(ANY_DEPTH)) {
      return Optional.of(place).filter(stays -> isVisible);
    }
    return wanted.equals(name)
            || GlobSyntax.unescape(wanted).equals(name)
            || (isVisible && globs.computeIfAbsent(wanted, PathPattern::compile).test(name))
        ? Optional.of(new Place(place.run, place.matched + 1))
        : Optional.empty();
  }

  private Set<Place> withAnyDepthPassed(Stream<Place> places) {
    Set<Place> all = new HashSet<>();
    for (Place start : places.toList()) {
      Place place = start;
      while (all.add(place) && next(place).equals(Optional.of(ANY_DEPTH))) {
        place = new Place(place.run, place.matched + 1);
      }
    }
    return all;
  }

  private Optional<String> next(Place place) {
    List<String> run = runs.get(place.run);
    return place.matched < run.size() ? Optional.of(run.get(place.matched)) : Optional.empty();
  }

  private static Predicate<String> compile(String glob) {
    try {
      return new Glob(glob);
    } catch (PatternSyntaxException plainName) {
      return none -> false;
    }
  }
}
