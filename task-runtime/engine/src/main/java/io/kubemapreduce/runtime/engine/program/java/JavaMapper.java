package io.kubemapreduce.runtime.engine.program.java;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Codec;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Mapper;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.runtime.engine.input.SplitReader;
import io.kubemapreduce.runtime.engine.input.format.ChunkReader;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.output.PartFile;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.io.IOException;

/** Runs a pipeline's mapper over a split. */
record JavaMapper<K, V>(Pipeline<K, V> pipeline, AttemptContext context, UserCode code) {

  Run sort(SplitReader input) throws Exception {
    if (pipeline.partitioner().isPresent() && context.shuffle().cutsRanges()) {
      throw new FatalException(
          "The job's class has a partitioner of its own, so spec.reduce.partitioner cannot be totalOrder.");
    }
    JavaKeys<K> keys = new JavaKeys<>(pipeline);
    ExternalSorter sorter =
        context.newSorter(
            keys,
            keys,
            pipeline
                .combiner()
                .map(combiner -> CombinerFold.of(pipeline.valueCodec(), combiner))
                .orElse(null));
    map(input, new Encoder(sorter));
    try {
      return sorter.finishMapOutput();
    } catch (IOException e) {
      throw code.escape(e);
    }
  }

  void write(SplitReader input, PartFile output) throws Exception {
    Output out = new JavaOutput(() -> output, code);
    map(input, out::write);
  }

  private void map(SplitReader input, Emitter<K, V> out) throws Exception {
    Mapper<Object, Object, K, V> mapper = pipeline.mapper();
    input.readAs(InputFormat.of(context.settings().input(), pipeline.input().format()));
    mapper.setup(out);
    while (advance(input)) {
      ChunkReader record = input.record();
      mapper.map(record.key(), record.value(), out);
    }
    mapper.cleanup(out);
  }

  private boolean advance(SplitReader input) {
    try {
      return input.next();
    } catch (IOException e) {
      throw code.escape(e);
    }
  }

  private final class Encoder implements Emitter<K, V> {
    private final ExternalSorter sorter;
    private final Codec<K> keyCodec = pipeline.keyCodec();
    private final Codec<V> valueCodec = pipeline.valueCodec();

    Encoder(ExternalSorter sorter) {
      this.sorter = sorter;
    }

    @Override
    public void emit(K key, V value) {
      ByteSink record = sorter.beginRecord();
      keyCodec.writeLast(key, record);
      int keyEnd = record.length();
      valueCodec.writeLast(value, record);
      try {
        sorter.endRecord(keyEnd);
      } catch (IOException | RuntimeException e) {
        throw code.escape(e);
      }
    }
  }
}
