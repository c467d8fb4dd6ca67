package io.kubemapreduce.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A join of any number of inputs, each with its own type of value.
 *
 * <pre>{@code
 * CoGroup.of(List.of(users, orders, visits)).reduce((user, sides, out) -> ... sides.of(orders) ...);
 * }</pre>
 */
public final class CoGroup<K> {
  private final List<Pipeline<K, ?>> sides;
  private final List<Branch<K, Object>> branches = new ArrayList<>();

  private CoGroup(List<Pipeline<K, ?>> sides) {
    if (sides.size() < 2) {
      throw new IllegalArgumentException("a join needs two sides or more");
    }
    this.sides = sides;
    for (int side = 0; side < sides.size(); side++) {
      for (Branch<K, ?> branch : sides.get(side).branchesBeside(sides.get(0))) {
        branches.add(branch.onSide(side));
      }
    }
  }

  /** Takes the sides. Each may have a combiner, and several inputs. */
  public static <K> CoGroup<K> of(List<Pipeline<K, ?>> sides) {
    return new CoGroup<>(List.copyOf(sides));
  }

  /** Sets the reducer. */
  public Pipeline<K, ?> reduce(CoGroupReducer<K, Output> reducer) {
    return reduce(reducer, reducer, out -> out, null);
  }

  /**
   * Sets a reducer whose result is typed, as {@link Pipeline#reduce(Codec, Codec, TypedReducer)}
   * does.
   */
  public <A, B> Pipeline<K, ?> reduce(
      Codec<A> keys, Codec<B> values, CoGroupReducer<K, Emitter<A, B>> reducer) {
    return reduce(reducer, reducer, out -> out::write, new PairCodecs<>(keys, values));
  }

  <O> Pipeline<K, ?> reduce(
      ReducerHooks<O> hooks,
      CoGroupReducer<K, O> body,
      Function<Output, O> adapt,
      @Nullable PairCodecs<?, ?> codecs) {
    Reducer<K, Object> reducer =
        new AdaptedReducer<>(
            hooks,
            (key, values, out) -> body.reduce(key, new KeySides(sides, (List<?>) values), out),
            adapt);
    return new Pipeline<>(sides.get(0).keyCodec(), List.copyOf(branches)).reduce(reducer, codecs);
  }

  private record KeySides(List<?> pipelines, List<?> values) implements CoGroupReducer.Sides {
    @Override
    @SuppressWarnings("unchecked") // A side's values were decoded by its own codecs.
    public <V> Iterable<V> of(Pipeline<?, V> side) {
      int index = pipelines.indexOf(side);
      if (index < 0) {
        throw new IllegalArgumentException("that pipeline is no side of this join");
      }
      return (Iterable<V>) values.get(index);
    }
  }
}
