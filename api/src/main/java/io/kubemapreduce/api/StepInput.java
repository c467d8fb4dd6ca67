package io.kubemapreduce.api;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An earlier step's typed result. See {@link Input#fromStep}. */
public final class StepInput<K, V> extends Input<K, V> {
  private final PairCodecs<K, V> codecs;

  StepInput(PairCodecs<K, V> codecs, @Nullable String name) {
    super("step", name, null);
    this.codecs = codecs;
  }

  @Override
  public StepInput<K, V> named(String name) {
    return new StepInput<>(codecs, requireNonNull(name));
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
