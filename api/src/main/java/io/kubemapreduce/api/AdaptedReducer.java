package io.kubemapreduce.api;

import java.util.function.Function;

/** Lets a typed reducer, or a join's, run as a plain one. */
record AdaptedReducer<K, V, O>(ReducerHooks<O> hooks, Body<K, V, O> body, Function<Output, O> adapt)
    implements Reducer<K, V> {
  /** What is done for each key. */
  @FunctionalInterface
  interface Body<K, V, O> {
    void reduce(K key, Iterable<V> values, O out) throws Exception;
  }

  @Override
  public void setup(Output out) throws Exception {
    hooks.setup(adapt.apply(out));
  }

  @Override
  public void reduce(K key, Iterable<V> values, Output out) throws Exception {
    body.reduce(key, values, adapt.apply(out));
  }

  @Override
  public void cleanup(Output out) throws Exception {
    hooks.cleanup(adapt.apply(out));
  }
}
