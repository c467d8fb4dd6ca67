package io.kubemapreduce.api;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The start of a pipeline: the type of the records that the job reads.
 *
 * @param <I> the key of a record
 * @param <R> the record
 */
public sealed class Input<I, R> permits StepInput {
  private final String format;
  private final @Nullable String name;

  private Input(String format) {
    this(format, null);
  }

  Input(String format, @Nullable String name) {
    this.format = format;
    this.name = name;
  }

  /** Lines without their endings, each keyed by its byte offset in its file. */
  public static Input<Long, Text> lines() {
    return new Input<>("text");
  }

  /**
   * Lines cut at their first tab, or {@code spec.input.separator}. With none, the value is empty.
   */
  public static Input<Text, Text> keyValues() {
    return new Input<>("keyValue");
  }

  /** The rows of CSV files, each keyed by its byte offset in its file. */
  public static Input<Long, Row> csv() {
    return new Input<>("csv");
  }

  /** Whole files, each keyed by its location. */
  public static Input<String, Text> wholeFiles() {
    return new Input<>("wholeFile");
  }

  /** What a reader of your own finds, each record keyed by its number in its file, from 0. */
  public static <R> Input<Long, R> readBy(Class<? extends RecordReader<R>> reader) {
    return new Input<>(reader.getName());
  }

  /**
   * The keys and values of an earlier Java step, with no text in between. The codecs must be those
   * that it wrote them with.
   */
  public static <K, V> StepInput<K, V> fromStep(Codec<K> keys, Codec<V> values) {
    return new StepInput<>(new PairCodecs<>(keys, values), null);
  }

  /**
   * Returns this input, tied to the one of the step's {@code inputs} that has this {@code name}.
   */
  public Input<I, R> named(String name) {
    return new Input<>(format, requireNonNull(name));
  }

  public Optional<String> name() {
    return Optional.ofNullable(name);
  }

  /** Returns the value of {@code spec.input.format} that gives these records. */
  public String format() {
    return format;
  }

  /** Adds the mapper, with the codecs of what it emits. The key's codec sets the sort order. */
  public <K, V> Pipeline<K, V> map(Codec<K> keys, Codec<V> values, Mapper<I, R, K, V> mapper) {
    return new Pipeline<>(keys, List.of(Branch.of(this, values, mapper)));
  }
}
