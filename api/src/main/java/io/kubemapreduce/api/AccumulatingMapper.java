package io.kubemapreduce.api;

import java.util.function.Function;

/** Turns each value that another mapper emits into an accumulator. */
record AccumulatingMapper<I, R, K, V, A>(Mapper<I, R, K, V> mapper, Function<V, A> start)
    implements Mapper<I, R, K, A> {
  @Override
  public void setup(Emitter<K, A> out) throws Exception {
    mapper.setup(starting(out));
  }

  @Override
  public void map(I key, R record, Emitter<K, A> out) throws Exception {
    mapper.map(key, record, starting(out));
  }

  @Override
  public void cleanup(Emitter<K, A> out) throws Exception {
    mapper.cleanup(starting(out));
  }

  private Emitter<K, V> starting(Emitter<K, A> out) {
    return (key, value) -> out.emit(key, start.apply(value));
  }
}
