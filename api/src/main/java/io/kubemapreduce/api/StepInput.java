package io.kubemapreduce.api;

import java.util.List;

/** An earlier step's typed result. See {@link Input#fromStep}. */
public final class StepInput<K, V> extends Input<K, V> {
  private final PairCodecs<K, V> codecs;

  StepInput(PairCodecs<K, V> codecs) {
    super("step");
    this.codecs = codecs;
  }

  @Override
  public StepInput<K, V> named(String name) {
    super.named(name);
    return this;
  }

  /**
   * Takes the place of a mapper that emits each key and value as it is. They are not even decoded.
   */
  public Pipeline<K, V> unchanged() {
    return new Pipeline<>(codecs.keys(), List.of(Branch.unchanged(this)));
  }

  public PairCodecs<K, V> codecs() {
    return codecs;
  }
}
