package io.kubemapreduce.runtime.engine.result;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.input.MapInput;
import io.kubemapreduce.runtime.engine.input.format.ChunkReader;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.sort.Bytes;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a mapper a part of an earlier step's result, as one file. Lines come just as they were
 * written.
 */
public final class ResultReader implements MapInput {
  private final ResultPart part;
  private final Counters counters;
  private @Nullable RecordCursor records;
  private @Nullable Lines lines;
  private String file = "";
  private boolean hasBegun;

  public ResultReader(ResultPart part, Counters counters) {
    this.part = part;
    this.counters = counters;
  }

  @Override
  public void readAs(InputFormat format) throws IOException {
    ResultForm.Header header = open(part.fetch(ResultForm.LINES));
    if (!header.hasLines()) {
      throw new FatalException(
          "It reads lines, but the step %s gives %s. Read those with Input.fromStep."
              .formatted(header.step(), header.content()));
    }
    if (!Set.of(InputFormat.TEXT, InputFormat.KEY_VALUE).contains(format.name())) {
      throw new FatalException(
          "It reads %s, but the step %s gives lines. Read those with Input.lines or Input.keyValues."
              .formatted(format.name(), header.step()));
    }
    lines = new Lines(header, requireNonNull(records), format.name().equals(InputFormat.KEY_VALUE));
  }

  @Override
  public RecordCursor readPairs(String signature) throws IOException {
    return openPairs(part.fetch(ResultForm.PAIRS), signature);
  }

  @Override
  public void sortPairs(String signature, ExternalSorter sorter) throws IOException {
    PairSink sink = new PairSink(signature, sorter);
    Optional<Segment> stored = part.fetchOrPour(sink);
    counters.add(EngineCounter.MAP_INPUT_RECORDS, sink.pairs());
    if (stored.isPresent()) {
      for (RecordCursor pairs = openPairs(stored.get(), signature); pairs.next(); ) {
        counters.add(EngineCounter.MAP_INPUT_RECORDS, 1);
        pairs.copyTo(sorter);
      }
    }
  }

  @Override
  public boolean next() throws IOException {
    boolean more = record().next();
    counters.add(EngineCounter.MAP_INPUT_RECORDS, more ? 1 : 0);
    return more;
  }

  @Override
  public boolean nextFile() {
    boolean isFirst = !hasBegun;
    hasBegun = true;
    return isFirst;
  }

  @Override
  public boolean nextInFile() throws IOException {
    return next();
  }

  @Override
  public ChunkReader record() {
    return requireNonNull(lines);
  }

  @Override
  public Optional<String> file() {
    return Optional.of(file).filter(name -> !name.isEmpty());
  }

  @Override
  public Optional<String> place() {
    return file().map(name -> lines == null ? name : lines.place() + " of " + name);
  }

  @Override
  public void close() throws IOException {
    if (records != null) {
      records.close();
    }
  }

  private RecordCursor openPairs(Segment segment, String signature) throws IOException {
    ResultForm.Header header = open(segment);
    if (!signature.equals(header.signature())) {
      throw new FatalException(
          "It reads %s, but the step %s gives %s.%s"
              .formatted(
                  signature,
                  header.step(),
                  header.content(),
                  header.signature() == null
                      ? " Read those with Input.lines or Input.keyValues, or set its reducer with codecs."
                      : ""));
    }
    return requireNonNull(records);
  }

  private ResultForm.Header open(Segment segment) throws IOException {
    records = segment.open();
    ResultForm.Header header = ResultForm.Header.read(records);
    file = header.step() + "/" + header.part();
    return header;
  }

  /** Has the keys and values that a file of these lines would have. */
  private static final class Lines implements ChunkReader {
    private final ResultForm.Header header;
    private final RecordCursor records;
    private final boolean cutsAtTab;
    private long offset;
    private long nextOffset;

    Lines(ResultForm.Header header, RecordCursor records, boolean cutsAtTab) {
      this.header = header;
      this.records = records;
      this.cutsAtTab = cutsAtTab;
    }

    @Override
    public boolean next() throws IOException {
      boolean more = records.next();
      offset = nextOffset;
      if (more) {
        header.requireOneLine(records);
        nextOffset += records.keyLength() + 1L;
      }
      return more;
    }

    @Override
    public Object key() {
      return cutsAtTab ? text(records.keyStart(), cut()) : offset;
    }

    @Override
    public Object value() {
      return text(
          cutsAtTab ? Math.min(cut() + 1, records.valueStart()) : records.keyStart(),
          records.valueStart());
    }

    @Override
    public void writeLine(ByteSink out) {
      out.write(records.bytes(), records.keyStart(), records.keyLength());
    }

    @Override
    public String place() {
      return "byte " + offset;
    }

    private int cut() {
      int tab =
          Bytes.indexOf(records.bytes(), records.keyStart(), records.valueStart(), (byte) '\t');
      return tab < 0 ? records.valueStart() : tab;
    }

    private Text text(int start, int end) {
      return Text.copyOf(records.bytes(), start, end - start);
    }
  }
}
