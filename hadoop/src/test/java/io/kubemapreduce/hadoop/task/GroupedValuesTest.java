package io.kubemapreduce.hadoop.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.engine.program.java.UserCode;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.KeyPartitioner;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.SortMemory;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MarkableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupedValuesTest {
  /** More than a {@link ValueLog} holds in memory. */
  private static final int MANY = 100_000;

  @TempDir private Path folder;
  private final JobConf settings = new JobConf(false);
  private final Counters counters = new Counters();
  private final UserCode code = new UserCode(getClass().getClassLoader(), Optional::empty);

  @Test
  void markedValuesAreReadAgainFromDiskAndMemory() throws IOException {
    try (RecordCursor records = write(MANY, 2)) {
      GroupedValues groups = group(records);
      MarkableIterator<Object> values = new MarkableIterator<>(groups);
      groups.nextKey();

      take(values, 3);
      values.mark();
      take(values, MANY - 10);
      values.reset();
      assertThat(take(values, 4)).containsExactly(2, 3, 4, 5);
      values.mark();
      assertThat(take(values, MANY - 6)).isEqualTo(range(6, MANY));
      assertThat(values.hasNext()).isFalse();
      values.reset();
      values.clearMark();
      assertThat(take(values, MANY - 5)).isEqualTo(range(5, MANY));
      assertThatIOException().isThrownBy(values::reset);

      groups.resetBackupStore();
      assertThat(folder.resolve("log")).doesNotExist();
      assertThat(groups.nextKey()).isTrue();
      assertThat(take(values, 2)).containsExactly(0, 1);
      assertThat(groups.nextKey()).isFalse();
      assertThat(counters.get(EngineCounter.REDUCE_INPUT_RECORDS)).isEqualTo(MANY + 2);
    }
  }

  @Test
  void aDiskThatFailsForMarkedValuesIsNotTheReducersFault() throws IOException {
    Files.createDirectory(folder.resolve("log"));
    try (RecordCursor records = write(MANY)) {
      GroupedValues groups = group(records);
      groups.nextKey();
      groups.mark();

      assertThatIOException()
          .isThrownBy(() -> code.run(() -> take(groups, MANY)))
          .withMessageContaining("log");
    }
  }

  @Test
  void aKeyThatTheReducerChangesIsFilledAgain() throws IOException {
    try (RecordCursor records = write(3, 1)) {
      GroupedValues groups = group(records);
      groups.nextKey();
      groups.next();

      ((Text) groups.key()).set("changed");
      groups.next();

      assertThat(groups.key()).hasToString("key0");
      assertThat(groups.nextKey()).isTrue();
      assertThat(groups.key()).hasToString("key1");
    }
  }

  /**
   * Gives each key so many values, from 0 up. Each record has a new sink, as one after a large
   * record does.
   */
  private RecordCursor write(int... counts) throws IOException {
    settings.setMapOutputKeyClass(Text.class);
    settings.setMapOutputValueClass(DoubleWritable.class);
    ObjectCodec keys = ObjectCodec.ofKeys(settings);
    ObjectCodec values = ObjectCodec.ofValues(settings);
    ExternalSorter sorter =
        ExternalSorter.forCombiner(
            new SortSpace(new SortMemory(64 << 20), new Scratch(folder, "sort"), counters),
            1,
            KeyPartitioner.HASH);
    for (int key = 0; key < counts.length; key++) {
      for (int value = 0; value < counts[key]; value++) {
        ByteSink record = new ByteSink();
        keys.write(new Text("key" + key), record);
        int keyLength = record.length();
        values.write(new DoubleWritable(value), record);
        sorter.add(record.array(), 0, keyLength, record.length() - keyLength);
      }
    }
    return sorter.finishUnwritten().open(0);
  }

  private GroupedValues group(RecordCursor records) throws IOException {
    return new GroupedValues(
        new ObjectCursor(records, settings, new Text.Comparator(), code),
        new ValueLog(ObjectCodec.ofValues(settings), folder.resolve("log"), code),
        counters,
        EngineCounter.REDUCE_INPUT_RECORDS);
  }

  private static int[] take(Iterator<Object> values, int count) {
    return IntStream.range(0, count)
        .map(i -> (int) ((DoubleWritable) values.next()).get())
        .toArray();
  }

  private static int[] range(int from, int to) {
    return IntStream.range(from, to).toArray();
  }
}
