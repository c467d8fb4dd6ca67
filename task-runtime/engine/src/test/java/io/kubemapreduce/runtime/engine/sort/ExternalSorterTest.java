package io.kubemapreduce.runtime.engine.sort;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sorter against the library's stable sort. */
class ExternalSorterTest {
  private static final int AMPLE_BYTES = 64 << 20;

  /** Not commutative, so any change in the order of values shows. */
  private static final Fold CONCATENATE =
      (earlier, later, result) -> {
        earlier.readRest().writeTo(result);
        later.readRest().writeTo(result);
      };

  /** Keeps the length of its values, so they are folded in place. */
  private static final Fold KEEP_LATER =
      (earlier, later, result) -> later.readRest().writeTo(result);

  private final Counters counters = new Counters();
  private Scratch scratch;

  @BeforeEach
  @BeforeTry
  void makeScratch() throws IOException {
    scratch = new Scratch(Path.of("target"), "sorter");
  }

  @AfterEach
  @AfterTry
  void deleteScratch() throws IOException {
    scratch.close();
  }

  @Property(tries = 60, seed = "1", shrinking = ShrinkingMode.OFF)
  void equalsALibrarySort(@ForAll Random random) throws IOException {
    List<Pair> input = Pair.random(random, random.nextInt(1500));
    int partitions = 1 + random.nextInt(4);

    Run run = sort(input, 1 << (13 + random.nextInt(7)), partitions, null);

    assertThat(run.records()).isEqualTo(input.size());
    for (int partition = 0; partition < partitions; partition++) {
      assertThat(Runs.read(run, partition))
          .isEqualTo(Pair.sorted(share(input, partition, partitions)));
    }
  }

  @Property(tries = 60, seed = "2", shrinking = ShrinkingMode.OFF)
  void foldingKeepsEveryValueInItsOrder(@ForAll Random random) throws IOException {
    List<Pair> input = Pair.random(random, random.nextInt(1500));
    int partitions = 1 + random.nextInt(4);

    Run run = sort(input, 1 << (14 + random.nextInt(7)), partitions, CONCATENATE);

    for (int partition = 0; partition < partitions; partition++) {
      List<Pair> output = Runs.read(run, partition);
      assertThat(output).isSortedAccordingTo(Comparator.comparing(Pair::key));
      assertThat(concatenated(output)).isEqualTo(concatenated(share(input, partition, partitions)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4096, AMPLE_BYTES})
  void smallValuesFoldToOneRecordForEachKey(int memoryBytes) throws IOException {
    List<Pair> input =
        IntStream.range(0, 1000)
            .mapToObj(i -> new Pair("key" + (1000 + i % 100), "" + i / 100))
            .toList();

    Run run = sort(input, memoryBytes, 1, KEEP_LATER);

    assertThat(Runs.read(run, 0)).isEqualTo(input.subList(900, 1000));
    assertThat(counters.snapshot().display())
        .containsEntry("MAP_OUTPUT_RECORDS", 1000L)
        .containsEntry("MAP_OUTPUT_BYTES", 8000L)
        .containsEntry("COMBINE_INPUT_RECORDS", 1000L)
        .containsEntry("COMBINE_OUTPUT_RECORDS", 100L);
  }

  @ParameterizedTest
  @CsvSource({"1, 131072", "10, 131072", "10, 262144"})
  void keysThatRepeatOnlyAfterTheTableHasSteppedAsideAreFoldedInOrder(
      int keyRepeats, int memoryBytes) throws IOException {
    List<Pair> input =
        IntStream.range(0, 4_000)
            .mapToObj(i -> new Pair(("" + (i < 1_500 ? i : i % 10)).repeat(keyRepeats), "" + i % 7))
            .toList();

    Run run = sort(input, memoryBytes, 3, CONCATENATE);

    assertThat(run.records()).isEqualTo(1_500);
    for (int partition = 0; partition < 3; partition++) {
      assertThat(concatenated(Runs.read(run, partition)))
          .isEqualTo(concatenated(share(input, partition, 3)));
    }
  }

  @Test
  void theMemoryForFoldingAfterTheSortIsCountedBeforeIt() throws IOException {
    SortBuffer buffer =
        new FoldingBuffer(new SortSpace(new SortMemory(1 << 20), scratch, counters), KEEP_LATER);
    RecordBatch batch = new RecordBatch(Integer.MAX_VALUE, () -> {});
    for (int i = 0; i < 1_600; i++) {
      ByteSink record = batch.begin();
      record.writeInt(i % 800);
      record.write(new byte[1_000]);
      batch.end(Integer.BYTES);
      buffer.addAll(batch);
      batch.clear();
    }
    long neededBytes = buffer.neededBytes();

    assertThat(buffer.sort(KeyPartitioner.HASH, 1)).containsExactly(800);
    assertThat(buffer.arena.heldBytes()).isBetween(2_400_000L, neededBytes);
  }

  @ParameterizedTest
  @ValueSource(ints = {4096, AMPLE_BYTES})
  void aGrowingValueStopsBeingFolded(int memoryBytes) throws IOException {
    List<Pair> input = Collections.nCopies(1000, new Pair("key", "0123456789"));

    List<Pair> output = Runs.read(sort(input, memoryBytes, 1, CONCATENATE), 0);

    assertThat(concatenated(output)).isEqualTo(concatenated(input));
    assertThat(output).allMatch(pair -> pair.value().length() <= 2 * Fold.MAX_VALUE_BYTES);
  }

  /** Joins two values while they are digits that fit in the width, and else keeps them apart. */
  private record JoinDigits(int valueBytes) implements NumberFold {
    @Override
    public void apply(ByteSource earlier, ByteSource later, ByteSink result) {
      CONCATENATE.apply(earlier, later, result);
    }

    @Override
    public long fold(long earlier, long later) {
      int laterBits = Long.SIZE - (Long.numberOfLeadingZeros(later) & -Byte.SIZE);
      int room = Long.numberOfLeadingZeros(earlier) - (Long.SIZE - Byte.SIZE * valueBytes);
      return room >= laterBits && laterBits < Long.SIZE ? earlier << laterBits | later : NOT_FOLDED;
    }
  }

  @Property(tries = 60, seed = "3", shrinking = ShrinkingMode.OFF)
  void theNumberTableKeepsEveryValueInItsOrder(@ForAll Random random) throws IOException {
    int width = 1 + random.nextInt(Long.BYTES);
    int longest = 1 + random.nextInt(20);
    List<Pair> input =
        Stream.generate(
                () ->
                    new Pair(
                        "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                                .substring(0, random.nextInt(longest))
                            + "\0\1a\u00ff".substring(random.nextInt(5)),
                        "\0".repeat(width - 1) + random.nextInt(10)))
            .limit(random.nextInt(3000))
            .toList();

    List<Pair> output =
        Runs.read(sort(input, 1 << (12 + random.nextInt(9)), 1, new JoinDigits(width)), 0);

    assertThat(output).isSortedAccordingTo(Comparator.comparing(Pair::key));
    assertThat(Maps.transformValues(concatenated(output), digits -> digits.replace("\0", "")))
        .isEqualTo(Maps.transformValues(concatenated(input), digits -> digits.replace("\0", "")));
  }

  @Property(tries = 60, seed = "4", shrinking = ShrinkingMode.OFF)
  void aCombinerIsShownAStableSort(@ForAll Random random) throws IOException {
    int values = 1 << random.nextInt(8);
    List<Pair> input =
        Pair.random(random, random.nextInt(1500)).stream()
            .map(pair -> new Pair(pair.key(), "x".repeat(random.nextInt(values))))
            .toList();
    int partitions = 1 + random.nextInt(4);

    try (SortedPartitions sorted =
        group(input, new SortMemory(1 << (14 + random.nextInt(8))), partitions, null)) {
      for (int partition = 0; partition < partitions; partition++) {
        List<Pair> expected = Pair.sorted(share(input, partition, partitions));
        assertThat(Runs.drain(sorted.open(partition))).isEqualTo(expected);
        assertThat(sorted.isEmpty(partition)).isEqualTo(expected.isEmpty());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4096, AMPLE_BYTES})
  void aCombinerGetsKeysThatTieInTheSameOrderWithAnyMemory(int memoryBytes) throws IOException {
    KeyOrder byLength =
        (one, oneStart, oneLength, other, otherStart, otherLength) -> oneLength - otherLength;
    Random random = new Random(1);
    List<Pair> input =
        IntStream.range(0, 1000)
            .mapToObj(i -> new Pair("" + random.nextInt(30), "" + i / 100))
            .toList();

    try (SortedPartitions sorted = group(input, new SortMemory(memoryBytes), 1, byLength)) {
      assertThat(Runs.drain(sorted.open(0)))
          .isEqualTo(
              input.stream()
                  .sorted(Comparator.comparing(pair -> Integer.parseInt(pair.key())))
                  .toList());
    }
  }

  @Test
  void repeatedRecordsReachACombinerThroughLittleMemoryAndNoFile() throws IOException {
    SortMemory memory = new SortMemory(8192);
    List<Pair> input =
        IntStream.range(0, 20_000).mapToObj(i -> new Pair("key" + i % 10, "1")).toList();

    try (SortedPartitions sorted = group(input, memory, 1, null)) {
      assertThat(Runs.drain(sorted.open(0))).isEqualTo(Pair.sorted(input));
      assertThat(memory.limitBytes()).as("what the next sorter gets").isLessThan(8192);
    }
    assertThat(memory.limitBytes()).isEqualTo(8192);
    assertThat(counters.get(EngineCounter.SPILLED_RECORDS)).isZero();
  }

  @Test
  void valuesKeepTheirOrderOnceGroupingIsGivenUp() throws IOException {
    List<Pair> input =
        IntStream.range(0, 140_000)
            .mapToObj(i -> new Pair(i % 1000 == 0 ? "often" : "" + i, "" + i % 3))
            .toList();

    try (SortedPartitions sorted = group(input, new SortMemory(AMPLE_BYTES), 1, null)) {
      assertThat(Runs.drain(sorted.open(0))).isEqualTo(Pair.sorted(input));
    }
  }

  @Test
  void inputThatIsNearlyInOrderIsSorted() throws IOException {
    List<Pair> input =
        Stream.of("a", "long key 1", "long key 3", "long key 2", "z")
            .map(key -> new Pair(key, ""))
            .toList();

    assertThat(Runs.read(sort(input, AMPLE_BYTES, 1, null), 0)).isEqualTo(Pair.sorted(input));
  }

  @Test
  void noInputGivesEmptyPartitions() throws IOException {
    Run run = sort(List.of(), AMPLE_BYTES, 2, null);

    assertThat(Runs.read(run, 0)).isEmpty();
    assertThat(Runs.read(run, 1)).isEmpty();
  }

  @Test
  void sortsWithASpillForEachRecord() throws IOException {
    List<Pair> input = Pair.random(new Random(1), 150);

    Run run = sort(input, 1, 1, null);

    assertThat(Runs.read(run, 0)).isEqualTo(Pair.sorted(input));
    assertThat(counters.get(EngineCounter.SPILLED_RECORDS))
        .as("spilled, merged, and some merged twice")
        .isGreaterThan(2 * 150);
    assertThat(counters.get(EngineCounter.MEMORY_SPILLS))
        .as("the last is not for want of memory")
        .isEqualTo(149);
  }

  @ParameterizedTest
  @ValueSource(ints = {4096, AMPLE_BYTES})
  void sortsRecordsLargerThanAPageOrABlock(int memoryBytes) throws IOException {
    String huge = "x".repeat(Arena.MAX_PAGE_BYTES + 1);
    List<Pair> input =
        List.of(
            new Pair(huge + "b", "1"),
            new Pair("y", huge),
            new Pair("", ""),
            new Pair(huge + "a", huge),
            new Pair(huge, "2"),
            new Pair(huge + "a", "3"));

    assertThat(Runs.read(sort(input, memoryBytes, 1, null), 0)).isEqualTo(Pair.sorted(input));
  }

  @Test
  void aRecordThatIsSpilledAloneKeepsItsPartitionAndItsTurn() throws IOException {
    String huge = "x".repeat(Bytes.LARGE_RECORD_BYTES);
    List<Pair> input =
        List.of(
            new Pair("a", "1"),
            new Pair("b", "2"),
            new Pair("a", huge),
            new Pair("b", huge),
            new Pair("a", "3"));

    for (Fold fold : Arrays.asList(null, CONCATENATE)) {
      Run run = sort(input, 1 << 20, 2, fold);

      for (int partition = 0; partition < 2; partition++) {
        assertThat(concatenated(Runs.read(run, partition)))
            .isEqualTo(concatenated(share(input, partition, 2)));
      }
    }
    assertThat(counters.get(EngineCounter.MAP_OUTPUT_RECORDS)).isEqualTo(2L * input.size());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLongSortShowsProgressAndCanBeStopped(boolean compares) {
    KeyOrder byLength =
        (one, oneStart, oneLength, other, otherStart, otherLength) -> oneLength - otherLength;
    SortBuffer buffer =
        new SortBuffer(
            new SortSpace(new SortMemory(AMPLE_BYTES), scratch, counters)
                .withOrder(compares ? byLength : null));
    for (int i = RadixSorter.LARGE_RANGE; i > 0; i--) {
      buffer.add(Ints.toByteArray(i), 0, Integer.BYTES, 0);
    }
    long mark = counters.progressMark();

    Thread.currentThread().interrupt();
    Throwable thrown = catchThrowable(() -> buffer.sort(KeyPartitioner.HASH, 1));
    Thread.interrupted();

    assertThat(thrown).isInstanceOf(InterruptedIOException.class);
    assertThat(counters.progressMark()).isNotEqualTo(mark);
  }

  @Test
  void aRecordThatIsBegunAndNotEndedLeavesNoTrace() throws IOException {
    ExternalSorter sorter =
        new ExternalSorter(
            new SortSpace(new SortMemory(AMPLE_BYTES), scratch, counters),
            1,
            KeyPartitioner.HASH,
            null);
    List<Pair> input = Pair.random(new Random(1), 600);
    for (Pair pair : input) {
      sorter.batch().begin().writeInt(-1);
      pair.addTo(sorter);
    }

    assertThat(Runs.read(sorter.finish(), 0)).isEqualTo(Pair.sorted(input));
  }

  @Test
  void theDigestFollowsTheRecordsAndNotTheSpills() throws IOException {
    List<Pair> input = Pair.random(new Random(1), 500);
    long digest = sort(input, AMPLE_BYTES, 3, null).digest();

    assertThat(sort(input, 4096, 3, null).digest()).isEqualTo(digest);
    assertThat(sort(input.subList(1, 500), AMPLE_BYTES, 3, null).digest()).isNotEqualTo(digest);
  }

  private Run sort(List<Pair> input, int memoryBytes, int partitions, @Nullable Fold fold)
      throws IOException {
    SortSpace space = new SortSpace(new SortMemory(memoryBytes), scratch, counters);
    ExternalSorter sorter = new ExternalSorter(space, partitions, KeyPartitioner.HASH, fold);
    for (Pair pair : input) {
      pair.addTo(sorter);
    }
    return sorter.finishMapOutput();
  }

  private SortedPartitions group(
      List<Pair> input, SortMemory memory, int partitions, @Nullable KeyOrder order)
      throws IOException {
    ExternalSorter sorter =
        ExternalSorter.forCombiner(
            new SortSpace(memory, scratch, counters).withOrder(order),
            partitions,
            KeyPartitioner.HASH);
    for (Pair pair : input) {
      pair.addTo(sorter);
    }
    return sorter.finishUnwritten();
  }

  private static List<Pair> share(List<Pair> input, int partition, int partitions) {
    return input.stream()
        .filter(
            pair ->
                (Arrays.hashCode(pair.key().getBytes(ISO_8859_1)) & Integer.MAX_VALUE) % partitions
                    == partition)
        .toList();
  }

  private static Map<String, String> concatenated(List<Pair> pairs) {
    return pairs.stream().collect(groupingBy(Pair::key, mapping(Pair::value, joining())));
  }
}
