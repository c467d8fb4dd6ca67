package io.kubemapreduce.api;

/**
 * The start of a pipeline: the type of the records that the job reads.
 *
 * @param <I> the key of a record
 * @param <R> the record
 */
public final class Input<I, R> {
  private final String format;

  private Input(String format) {
    this.format = format;
  }

  /** Lines without their endings, each keyed by its byte offset in its file. */
  public static Input<Long, Text> lines() {
    return new Input<>("text");
  }

  /** Returns the value of {@code spec.input.format} that gives these records. */
  public String format() {
    return format;
  }

  /** Adds the mapper, with the codecs of what it emits. The key's codec sets the sort order. */
  public <K, V> Pipeline<K, V> map(Codec<K> keys, Codec<V> values, Mapper<I, R, K, V> mapper) {
    return new Pipeline<>(this, keys, values, mapper);
  }
}
