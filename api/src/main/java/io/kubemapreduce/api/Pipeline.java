package io.kubemapreduce.api;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stages of a job or of one of its steps, begun by {@link Input#map}. With no reducer, the
 * sorted keys and values are the output. With {@code reduce.partitions: 0} only the mapper runs.
 *
 * @param <K> the keys that the mapper emits
 * @param <V> the values that the mapper emits
 */
public final class Pipeline<K, V> {
  private final Codec<K> keyCodec;
  private List<Branch<K, V>> branches;
  private @Nullable Partitioner<K> partitioner;
  private @Nullable Grouping<K, ?> grouping;
  private @Nullable Reducer<K, V> reducer;
  private @Nullable PairCodecs<?, ?> resultCodecs;

  /** Whether its branches have gone into another pipeline, which later changes would not reach. */
  private boolean isMerged;

  Pipeline(Codec<K> keyCodec, List<Branch<K, V>> branches) {
    this.keyCodec = requireNonNull(keyCodec);
    this.branches = branches;
  }

  /**
   * Adds another input with the same codecs. A key's values come in the order of the step's {@code
   * inputs}.
   */
  public Pipeline<K, V> and(Pipeline<K, V> other) {
    List<Branch<K, V>> both =
        Stream.concat(branchesBeside(this).stream(), other.branchesBeside(this).stream()).toList();
    // With no reducer they are one result, which a later step reads with one codec.
    requireOneCodec("values", branches.get(0).valueCodec(), other.branches.get(0).valueCodec());
    return new Pipeline<>(keyCodec, both);
  }

  /**
   * Adds another input with the same keys, whose values the reducer gets apart. {@link CoGroup}
   * takes more than two.
   */
  public <R> Joined<K, V, R> join(Pipeline<K, R> right) {
    return new Joined<>(this, right);
  }

  /** Sets the combiner. It folds only values of one input. */
  public Pipeline<K, V> combine(Combiner<V> combiner) {
    requireNoJoin("combine");
    requireUnmerged("combine");
    requireNonNull(combiner);
    branches = branches.stream().map(branch -> branch.combining(combiner)).toList();
    return this;
  }

  /**
   * Sets a combiner that works on a type of its own, such as a sum with a count for a mean. Every
   * value becomes such an accumulator as it is emitted, so that is what the reducer gets.
   */
  public <A> Pipeline<K, A> combine(Codec<A> codec, Function<V, A> start, Combiner<A> combiner) {
    if (reducer != null || branches.stream().anyMatch(branch -> branch.combiner() != null)) {
      throw new IllegalStateException(
          "a combiner with a type of its own must be the only one, and come before reduce");
    }
    Pipeline<K, A> accumulating =
        new Pipeline<>(
            keyCodec, branches.stream().map(branch -> branch.accumulating(codec, start)).toList());
    accumulating.partitioner = partitioner;
    accumulating.grouping = grouping;
    return accumulating.combine(combiner);
  }

  /**
   * Makes a secondary sort. Keys are partitioned and grouped by their leading part, and ordered by
   * all of it. The reducer is called once for each group, with its first key.
   *
   * @param codec the one that the key's codec uses for that part
   */
  public <G> Pipeline<K, V> groupBy(Codec<G> codec, Function<K, G> leadingPart) {
    requireUnmerged("groupBy");
    grouping = new Grouping<>(requireNonNull(codec), requireNonNull(leadingPart));
    return this;
  }

  /** Sets the partitioner. The default hashes the key's bytes, for text just as Hadoop does. */
  public Pipeline<K, V> partition(Partitioner<K> partitioner) {
    requireUnmerged("partition");
    this.partitioner = requireNonNull(partitioner);
    return this;
  }

  /** Sets the reducer. A later step reads what it writes as lines. */
  public Pipeline<K, V> reduce(Reducer<K, V> reducer) {
    requireNoJoin("reduce");
    return reduce(requireNonNull(reducer), null);
  }

  /**
   * Sets a reducer whose keys and values a later Java step reads with {@link Input#fromStep}. An
   * output, a script or a file gets them as text.
   */
  public <A, B> Pipeline<K, V> reduce(
      Codec<A> keys, Codec<B> values, TypedReducer<K, V, A, B> reducer) {
    requireNoJoin("reduce");
    return reduce(
        new AdaptedReducer<K, V, Emitter<A, B>>(reducer, reducer::reduce, out -> out::write),
        new PairCodecs<>(keys, values));
  }

  Pipeline<K, V> reduce(Reducer<K, V> reducer, @Nullable PairCodecs<?, ?> codecs) {
    requireUnmerged("reduce");
    this.reducer = reducer;
    resultCodecs = codecs;
    return this;
  }

  public Codec<K> keyCodec() {
    return keyCodec;
  }

  public List<Branch<K, V>> branches() {
    return branches;
  }

  /**
   * Returns the branch of each of a step's inputs, given their names, which are empty where they
   * have none. A job's only branch, if it has no name, takes them all.
   *
   * @throws IllegalArgumentException unless the names are just those of the branches
   */
  public List<Branch<K, V>> branchesOf(List<String> inputs) {
    List<String> own = branches.stream().map(branch -> branch.input().name().orElse("")).toList();
    if (own.equals(List.of("")) || (own.size() == 1 && inputs.equals(List.of("")))) {
      return inputs.stream().map(any -> branches.get(0)).toList();
    }
    if (!own.stream().sorted().toList().equals(inputs.stream().sorted().distinct().toList())
        || own.size() != inputs.size()) {
      throw new IllegalArgumentException(
          "the job's class names the inputs %s, but its step has %s"
              .formatted(quoted(own), quoted(inputs)));
    }
    return inputs.stream().map(name -> branches.get(own.indexOf(name))).toList();
  }

  /**
   * Returns how many sides it joins. With more than one, its reducer's values are a list with an
   * {@link Iterable} for each.
   */
  public int sides() {
    return branches.get(branches.size() - 1).side() + 1;
  }

  public Optional<Partitioner<K>> partitioner() {
    return Optional.ofNullable(partitioner);
  }

  public Optional<Grouping<K, ?>> grouping() {
    return Optional.ofNullable(grouping);
  }

  /** Whether a reducer was set. */
  public boolean hasReducer() {
    return reducer != null;
  }

  /** Returns the reducer that was set, or one that writes each value with its key. */
  public Reducer<K, V> reducer() {
    return reducer != null
        ? reducer
        : (key, values, out) -> values.forEach(value -> out.write(key, value));
  }

  /** Returns the codecs of what the reducer writes, if it was set with any. */
  public Optional<PairCodecs<?, ?>> resultCodecs() {
    return Optional.ofNullable(resultCodecs);
  }

  /** Returns its branches, if they can share a shuffle with another pipeline's. */
  List<Branch<K, V>> branchesBeside(Pipeline<K, ?> other) {
    if (reducer != null || grouping != null || partitioner != null) {
      throw new IllegalStateException(
          "reduce, groupBy and partition must come after the inputs are put together");
    }
    requireOneCodec("keys", other.keyCodec, keyCodec);
    isMerged = true;
    return branches;
  }

  private void requireUnmerged(String method) {
    if (isMerged) {
      throw new IllegalStateException(
          method + " has no effect on an input that has been put together with others");
    }
  }

  private static void requireOneCodec(String what, Codec<?> one, Codec<?> other) {
    if (!one.signature().equals(other.signature())) {
      throw new IllegalArgumentException(
          "the inputs must have one codec for their %s, not %s and %s"
              .formatted(what, one.signature(), other.signature()));
    }
  }

  private void requireNoJoin(String method) {
    if (sides() > 1) {
      throw new IllegalStateException(method + " cannot follow the reducer of a join");
    }
  }

  private static List<String> quoted(List<String> names) {
    return names.stream().map(name -> '"' + name + '"').toList();
  }
}
