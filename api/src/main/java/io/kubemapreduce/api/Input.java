package io.kubemapreduce.api;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  private final @Nullable Class<?> recordType;

  private Input(String format) {
    this(format, null, null);
  }

  Input(String format, @Nullable String name, @Nullable Class<?> recordType) {
    this.format = format;
    this.name = name;
    this.recordType = recordType;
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

  /** The same, with only the columns that a Java record has, {@linkplain Row#as bound} to that. */
  public static <R extends Record> Input<Long, R> csv(Class<R> type) {
    return bound("csv", type);
  }

  /** The objects of JSON lines, each keyed by its byte offset in its file. */
  public static Input<Long, Row> jsonLines() {
    return new Input<>("jsonLines");
  }

  /** The same, with only the columns that a Java record has, {@linkplain Row#as bound} to that. */
  public static <R extends Record> Input<Long, R> jsonLines(Class<R> type) {
    return bound("jsonLines", type);
  }

  /** The rows of Parquet files, each keyed by its number in its file, from 0. */
  public static Input<Long, Row> parquet() {
    return new Input<>("parquet");
  }

  /** The same, with only the columns that a Java record has, {@linkplain Row#as bound} to that. */
  public static <R extends Record> Input<Long, R> parquet(Class<R> type) {
    return bound("parquet", type);
  }

  /** The records of Avro files, each keyed by the byte offset of its block. */
  public static Input<Long, Row> avro() {
    return new Input<>("avro");
  }

  /** The same, with only the columns that a Java record has, {@linkplain Row#as bound} to that. */
  public static <R extends Record> Input<Long, R> avro(Class<R> type) {
    return bound("avro", type);
  }

  /** The records of WARC, WET and WAT files, each keyed by its offset in the decompressed file. */
  public static Input<Long, Row> warc() {
    return new Input<>("warc");
  }

  /** The same, with only the columns that a Java record has, {@linkplain Row#as bound} to that. */
  public static <R extends Record> Input<Long, R> warc(Class<R> type) {
    return bound("warc", type);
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
    return new Input<>(format, requireNonNull(name), recordType);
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
    return new Pipeline<>(
        keys,
        List.of(
            Branch.of(
                this,
                values,
                recordType == null
                    ? mapper
                    : new BindingMapper<>(RowBinder.of(recordType), mapper))));
  }

  /**
   * Returns the columns that its record class has, if it has one, each with whether a row may lack
   * it.
   */
  public Optional<Map<String, Boolean>> boundColumns() {
    if (recordType == null) {
      return Optional.empty();
    }
    Map<String, Boolean> columns = new LinkedHashMap<>();
    for (RecordComponent component : recordType.getRecordComponents()) {
      columns.put(component.getName(), RowBinder.isOptional(component));
    }
    return Optional.of(columns);
  }

  private static <R extends Record> Input<Long, R> bound(String format, Class<R> type) {
    return new Input<>(format, null, type);
  }
}
