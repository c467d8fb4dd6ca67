package io.kubemapreduce.runtime.engine.program.java;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.PairCodecs;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.output.PartFile;
import io.kubemapreduce.runtime.engine.output.RecordOutput;
import io.kubemapreduce.runtime.engine.output.TextWriter;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.result.ResultWriter;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes a Java step's last records to its part file and to later steps, in whichever forms those
 * want.
 */
final class JavaResult implements JavaOutput.Target {
  private final Counters counters;
  private final EngineCounter outputCounter;
  private final @Nullable RecordOutput file;
  private final ResultWriter result;
  private final TextWriter text = new TextWriter();
  private final ByteSink record = new ByteSink();
  private @Nullable PairCodecs<Object, Object> codecs;
  private boolean wantsLines;

  JavaResult(AttemptContext context) {
    counters = context.counters();
    outputCounter = context.outputCounter();
    file = context.mainOutput();
    result = context.result();
    wantsLines = result.wantsLines();
  }

  /**
   * Says, before the first record, what types they have.
   *
   * @param isAlsoText true unless the job has asked for a typed result. Otherwise it may be one
   *     that was written for text.
   */
  @SuppressWarnings("unchecked") // The API lets only their types be emitted.
  void useCodecs(PairCodecs<?, ?> given, boolean isAlsoText) {
    result.useCodecs(given.signature(), isAlsoText);
    codecs = result.wantsPairs() ? (PairCodecs<Object, Object>) given : null;
    wantsLines = result.wantsLines();
  }

  /** Returns the part file, if it is text and nothing else wants the records. */
  Optional<PartFile> onlyTextFile() throws IOException {
    return file == null || wantsLines || result.wantsPairs() ? Optional.empty() : file.textFile();
  }

  @Override
  public void write(Object key, Object value) throws IOException {
    if (codecs != null) {
      result.addPair(codecs, key, value);
    }
    if (wantsLines) {
      record.clear();
      text.write(key, value, record);
      result.addLine(record.array(), 0, record.length() - 1);
    }
    if (file != null) {
      file.write(key, value);
    } else {
      counters.add(outputCounter, 1);
    }
  }
}
