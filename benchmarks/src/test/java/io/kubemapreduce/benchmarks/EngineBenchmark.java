package io.kubemapreduce.benchmarks;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.input.format.LineScanner;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.Fold;
import io.kubemapreduce.runtime.engine.sort.KeyPartitioner;
import io.kubemapreduce.runtime.engine.sort.NumberFold;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.engine.sort.RunFile;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.engine.sort.SortMemory;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Each stage of the engine alone, in nanoseconds for a record. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(EngineBenchmark.RECORDS)
@Fork(value = 1, jvmArgs = "-XX:+UseParallelGC")
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class EngineBenchmark {
  static final int RECORDS = 640_000;
  private static final int LINE_BYTES = 100;
  private static final int WORD_BYTES = 8;
  private static final int VOCABULARY = 100_000;
  private static final int RUNS = 16;

  private static final NumberFold SUM =
      new NumberFold() {
        @Override
        public void apply(ByteSource earlier, ByteSource later, ByteSink result) {
          result.writeLong(earlier.readLong() + later.readLong());
        }

        @Override
        public int valueBytes() {
          return Long.BYTES;
        }

        @Override
        public long fold(long earlier, long later) {
          return earlier + later;
        }
      };

  private final byte[] lines = new byte[RECORDS * LINE_BYTES];
  private final ByteSink countedWords = new ByteSink();
  private final List<Segment> runs = new ArrayList<>();
  private SortSpace space;

  @Setup
  public void makeData() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < lines.length; i++) {
      lines[i] = (byte) (i % LINE_BYTES == LINE_BYTES - 1 ? '\n' : random.nextInt(' ', '~'));
    }
    for (int i = 0; i < RECORDS; i++) {
      countedWords.write(
          lines, (int) Math.pow(VOCABULARY, random.nextDouble()) * LINE_BYTES, WORD_BYTES);
      countedWords.writeLong(1);
    }
    space =
        new SortSpace(
            new SortMemory(256 << 20),
            new Scratch(Path.of(System.getProperty("java.io.tmpdir")), "jmh"),
            new Counters());
    for (int run = 0; run < RUNS; run++) {
      runs.add(RunFile.segment(sort(run * RECORDS / RUNS, RECORDS / RUNS).file(), 0));
    }
  }

  @TearDown
  public void deleteFiles() throws IOException {
    space.scratch().close();
  }

  @Benchmark
  public long reader() throws IOException {
    LineScanner scanner = new LineScanner(new ByteArrayInputStream(lines), LINE_BYTES);
    long bytes = 0;
    while (scanner.next()) {
      bytes += scanner.length();
    }
    return bytes;
  }

  /** The table that holds keys and numbers in its slots. */
  @Benchmark
  public long numberTable() throws IOException {
    return count(SUM);
  }

  /** The table for any keys and values. */
  @Benchmark
  public long generalTable() throws IOException {
    return count(SUM::apply);
  }

  @Benchmark
  public long sorter() throws IOException {
    return discard(sort(0, RECORDS));
  }

  @Benchmark
  public long merger() throws IOException {
    long bytes = 0;
    try (RecordCursor records = space.merger().merge(runs)) {
      while (records.next()) {
        bytes += records.keyLength();
      }
    }
    return bytes;
  }

  private long count(Fold fold) throws IOException {
    ExternalSorter sorter = new ExternalSorter(space, 1, KeyPartitioner.HASH, fold);
    for (int i = 0; i < RECORDS; i++) {
      sorter.add(countedWords.array(), i * (WORD_BYTES + Long.BYTES), WORD_BYTES, Long.BYTES);
    }
    return discard(sorter.finish());
  }

  private Run sort(int first, int count) throws IOException {
    ExternalSorter sorter = new ExternalSorter(space, 1, KeyPartitioner.HASH, null);
    for (int i = first; i < first + count; i++) {
      sorter.add(lines, i * LINE_BYTES, LINE_BYTES - 1, 0);
    }
    return sorter.finish();
  }

  private static long discard(Run run) throws IOException {
    Files.delete(run.file());
    return run.digest();
  }
}
