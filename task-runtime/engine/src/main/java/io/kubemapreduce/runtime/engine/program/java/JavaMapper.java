package io.kubemapreduce.runtime.engine.program.java;

import io.kubemapreduce.api.Branch;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import io.kubemapreduce.api.Codec;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Mapper;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.PairCodecs;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.StepInput;
import io.kubemapreduce.runtime.engine.input.MapInput;
import io.kubemapreduce.runtime.engine.input.format.ChunkReader;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.RecordBatch;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.io.IOException;
import java.util.Optional;

/** Runs one of a pipeline's mappers over its input. */
record JavaMapper<K, V>(
    Pipeline<K, V> pipeline, Branch<K, V> branch, AttemptContext context, UserCode code) {

  Run sort(MapInput input) throws Exception {
    if (pipeline.partitioner().isPresent() && context.shuffle().cutsRanges()) {
      throw new FatalException(
          "The job's class has a partitioner of its own, so spec.reduce.partitioner cannot be totalOrder.");
    }
    JavaKeys<K> keys = new JavaKeys<>(pipeline);
    ExternalSorter sorter =
        context.newSorter(
            keys,
            keys,
            branch.combiner() == null
                ? null
                : CombinerFold.of(branch.valueCodec(), branch.combiner()));
    if (branch.isUnchanged() && branch.input() instanceof StepInput<?, ?> typed) {
      try {
        input.sortPairs(typed.codecs().signature(), sorter);
      } catch (IOException e) {
        throw code.escape(e);
      }
    } else {
      map(input, new Encoder(sorter.batch()));
    }
    return code.inEngine(sorter::finishMapOutput);
  }

  void write(MapInput input, JavaResult result) throws Exception {
    if (pipeline.sides() > 1) {
      throw new FatalException("Its class is a join, so reduce.partitions cannot be 0.");
    }
    result.useCodecs(
        new PairCodecs<>(pipeline.keyCodec(), branch.valueCodec()), /* isAlsoText= */ true);
    Output out = new JavaOutput(result, code);
    map(input, out::write);
  }

  private void map(MapInput input, Emitter<K, V> out) throws Exception {
    if (branch.input() instanceof StepInput<?, ?> typed) {
      mapPairs(
          typed.codecs(), code.inEngine(() -> input.readPairs(typed.codecs().signature())), out);
      return;
    }
    Mapper<Object, Object, K, V> mapper = branch.mapper();
    InputFormat format = InputFormat.of(context.inputOptions(), branch.input().format());
    try {
      input.readAs(branch.input().boundColumns().map(format::boundTo).orElse(format));
    } catch (IOException e) {
      throw code.escape(e);
    }
    mapper.setup(out);
    if (context.inputOptions().skip().records() > 0) {
      mapOrSkip(input, out);
    } else {
      while (advance(input)) {
        ChunkReader record = input.record();
        mapper.map(record.key(), record.value(), out);
      }
    }
    mapper.cleanup(out);
  }

  private void mapOrSkip(MapInput input, Emitter<K, V> out) throws Exception {
    while (advance(input)) {
      ChunkReader record = input.record();
      Optional<String> thrown =
          code.tryRecord(() -> branch.mapper().map(record.key(), record.value(), out));
      try {
        if (thrown.isPresent()) {
          input.skip("made the mapper throw " + thrown.get());
        }
      } catch (IOException e) {
        throw code.escape(e);
      }
    }
  }

  private void mapPairs(PairCodecs<?, ?> codecs, RecordCursor pairs, Emitter<K, V> out)
      throws Exception {
    Mapper<Object, Object, K, V> mapper = branch.mapper();
    ByteSource source = new ByteSource();
    mapper.setup(out);
    Operation<Boolean> advance = pairs::next;
    while (code.inEngine(advance)) {
      context.counters().add(EngineCounter.MAP_INPUT_RECORDS, 1);
      Object key =
          codecs.keys().readLast(source.reset(pairs.bytes(), pairs.keyStart(), pairs.keyLength()));
      mapper.map(
          key,
          codecs
              .values()
              .readLast(source.reset(pairs.bytes(), pairs.valueStart(), pairs.valueLength())),
          out);
    }
    mapper.cleanup(out);
  }

  /** This is {@link UserCode#inEngine} without its cost for each record. */
  private boolean advance(MapInput input) {
    try {
      return input.next();
    } catch (IOException e) {
      throw code.escape(e);
    }
  }

  private final class Encoder implements Emitter<K, V> {
    private final RecordBatch batch;
    private final HeldWrites held = code.held();
    private final Codec<K> keyCodec = pipeline.keyCodec();
    private final Codec<V> valueCodec = branch.valueCodec();

    Encoder(RecordBatch batch) {
      this.batch = batch;
    }

    @Override
    public void emit(K key, V value) {
      if (held.isHolding()) {
        hold(key, value);
        return;
      }
      RecordBatch into = batch;
      end(into, encode(key, value, into.begin()));
    }

    /** Returns the index at which the key ends. */
    private int encode(K key, V value, ByteSink record) {
      keyCodec.writeLast(key, record);
      int keyEnd = record.length();
      valueCodec.writeLast(value, record);
      return keyEnd;
    }

    private void hold(K key, V value) {
      ByteSink encoded = new ByteSink();
      int keyLength = encode(key, value, encoded);
      held.add(
          () -> {
            ByteSink record = batch.begin();
            int keyEnd = record.length() + keyLength;
            record.write(encoded.array(), 0, encoded.length());
            end(batch, keyEnd);
          });
    }

    private void end(RecordBatch into, int keyEnd) {
      try {
        into.end(keyEnd);
      } catch (IOException | RuntimeException e) {
        throw code.escape(e);
      }
    }
  }
}
