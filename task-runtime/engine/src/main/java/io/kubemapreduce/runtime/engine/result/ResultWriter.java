package io.kubemapreduce.runtime.engine.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Closer;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.PairCodecs;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.engine.sort.RunFile;
import io.kubemapreduce.runtime.engine.sort.RunWriter;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one task's part of a step's result, in the forms that later stages read. See {@link
 * ResultForm}.
 */
public final class ResultWriter implements Closeable {
  private static final int FILE_CHUNK_BYTES = 32 << 10;

  private final Sink.Result wanted;
  private final Scratch scratch;
  private final @Nullable PairSink next;
  private final ByteSink pair = new ByteSink();
  private final Closer closer = Closer.create();
  private ResultForm.Header header;
  private @Nullable RunWriter run;

  /** Takes the place of the run, if the next pass can use the pairs as they are. */
  private @Nullable PairSink direct;

  /** Where lines go: to the run or, while that is taking pairs, to a run of their own. */
  private @Nullable RunWriter lines;

  /**
   * Takes the sorter of the next pass, if that is the result's only reader and wants pairs
   * unchanged.
   */
  public ResultWriter(
      Sink.Result wanted, String step, String part, Scratch scratch, @Nullable PairSink next) {
    this.next = next;
    this.wanted = wanted;
    this.scratch = scratch;
    header = new ResultForm.Header(step, part, null, wanted.forLines() || wanted.forJava());
  }

  /**
   * Says, before the first record, that the records are typed.
   *
   * @param isAlsoText whether a Java job may read them as lines all the same
   */
  public void useCodecs(String signature, boolean isAlsoText) {
    direct = next != null && next.takes(signature) ? next : null;
    if (wanted.forJava()) {
      header =
          new ResultForm.Header(
              header.step(),
              header.part(),
              signature,
              direct == null && (wanted.forLines() || isAlsoText));
    }
  }

  public boolean wantsPairs() {
    return header.signature() != null;
  }

  public boolean wantsLines() {
    return header.hasLines();
  }

  public <K, V> void addPair(PairCodecs<K, V> codecs, K key, V value) throws IOException {
    if (direct != null) {
      direct.add(codecs, key, value);
      return;
    }
    pair.clear();
    int keyEnd = PairSink.encode(codecs, key, value, pair);
    run().add(pair.array(), 0, keyEnd, pair.length() - keyEnd);
  }

  public void addLine(byte[] bytes, int start, int length) throws IOException {
    lines().add(bytes, start, length, 0);
  }

  /**
   * Returns the part, unless nothing is left to read it. Takes the files of the output, by their
   * names, which it keeps if they are wanted.
   */
  public Optional<Run> finish(Map<String, Path> files) throws IOException {
    if (wanted.equals(Sink.Result.UNREAD) || direct != null) {
      return Optional.empty();
    }
    RunWriter part = run();
    RunWriter text = lines();
    if (text != part) {
      text.endPartition();
      nextForm(part);
      append(text.finish(), part);
    }
    nextForm(part);
    if (wanted.holdsFiles()) {
      for (Map.Entry<String, Path> file : files.entrySet()) {
        append(file.getKey(), file.getValue(), part);
      }
    }
    part.endPartition();
    return Optional.of(part.finish());
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  private RunWriter run() throws IOException {
    if (run == null) {
      run = newRun(ResultForm.values().length);
      header.writeTo(run);
    }
    return run;
  }

  private RunWriter lines() throws IOException {
    if (lines == null) {
      lines = wantsPairs() ? newRun(1) : nextForm(run());
    }
    return lines;
  }

  private RunWriter nextForm(RunWriter part) throws IOException {
    part.endPartition();
    header.writeTo(part);
    return part;
  }

  /** Its records are no spill, and so count for nothing. */
  private RunWriter newRun(int partitions) throws IOException {
    return closer.register(new RunWriter(scratch.newPath("result"), partitions, new Counters()));
  }

  private static void append(Run text, RunWriter part) throws IOException {
    try (RecordCursor records = RunFile.segment(text.file(), 0).open()) {
      while (records.next()) {
        records.copyTo(part);
      }
    }
    Files.delete(text.file());
  }

  /** An empty file has one record too. */
  private static void append(String name, Path file, RunWriter part) throws IOException {
    byte[] key = name.getBytes(UTF_8);
    byte[] record = Arrays.copyOf(key, key.length + FILE_CHUNK_BYTES);
    try (InputStream content = Files.newInputStream(file)) {
      int count;
      do {
        count = content.readNBytes(record, key.length, FILE_CHUNK_BYTES);
        part.add(record, 0, key.length, count);
      } while (count == FILE_CHUNK_BYTES);
    }
  }
}
