package io.kubemapreduce.runtime.engine.planning;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.CsvHeader;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.plan.SplitGroups;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SplitGrouperTest {
  private static final int SPLIT_BYTES = 64;

  @Test
  void eachSlotGetsASingleSplitAndThenAGroup() {
    assertThat(SplitGrouper.group(splits(Collections.nCopies(16, SPLIT_BYTES)), SPLIT_BYTES, 2))
        .isEqualTo(new SplitGroups(2, 0, List.of(7, 7)));
  }

  @Test
  void afterSeveralGroupsForEachSlotTheLastSplitsStaySingle() {
    assertThat(SplitGrouper.group(splits(Collections.nCopies(25, SPLIT_BYTES)), SPLIT_BYTES, 2))
        .isEqualTo(new SplitGroups(2, 0, List.of(5, 5, 5, 5, 1, 1, 1)));
  }

  @Test
  void theLargestOfTheFirstSplitsDecides() {
    assertThat(SplitGrouper.group(splits(List.of(1, 64, 64, 64, 64, 64)), SPLIT_BYTES, 2).probe())
        .isEqualTo(1);
  }

  @Test
  void aFileOfManySplitsSizeIsJoinedWithNoOther() {
    assertThat(
            SplitGrouper.group(splits(List.of(64, 64, 64, 6_400, 64, 64)), SPLIT_BYTES, 1).sizes())
        .containsExactly(2, 1, 2);
  }

  @Test
  void splitsThatNodesHoldOrThatTheSlotsNeedStaySingle() {
    List<Split> splits = splits(Collections.nCopies(16, SPLIT_BYTES));

    assertThat(SplitGrouper.group(splits, SPLIT_BYTES, 8)).isNull();
    assertThat(
            SplitGrouper.group(
                Lists.transform(splits, split -> split.withHolders(List.of("node"))),
                SPLIT_BYTES,
                2))
        .isNull();
  }

  @Test
  void splitsWithOtherColumnsAreNotJoined() {
    List<Split> splits = new ArrayList<>(splits(Collections.nCopies(5, SPLIT_BYTES)));
    splits.set(
        4,
        new Split(
            splits.get(4).chunks(), List.of(), new CsvHeader(Location.parse("/4"), List.of("id"))));

    assertThat(SplitGrouper.group(splits, SPLIT_BYTES, 1).sizes()).containsExactly(3, 1);
  }

  @Test
  void aGroupReadsEachFileOnce() {
    InputFile file = splits(List.of(4 * SPLIT_BYTES)).get(0).chunks().get(0).file();
    SplitCutter cutter = new SplitCutter();
    cutter.add(file, SPLIT_BYTES);

    assertThat(SplitGrouper.group(cutter.splits(), SPLIT_BYTES, 1).join(cutter.splits()))
        .flatMap(Split::chunks)
        .containsExactly(
            new Chunk(file, 0, SPLIT_BYTES), new Chunk(file, SPLIT_BYTES, 4 * SPLIT_BYTES));
  }

  @Property(tries = 200, seed = "1")
  void everyChunkStaysInItsPlace(
      @ForAll @Size(max = 80) List<@IntRange(max = 200) Integer> sizes,
      @ForAll @IntRange(min = 1, max = 4) int slots) {
    List<Split> splits = splits(sizes);
    SplitGroups groups = SplitGrouper.group(splits, SPLIT_BYTES, slots);
    Assume.that(groups != null);

    List<Split> joined = groups.join(splits);

    assertThat(joined)
        .hasSizeBetween(slots + 1, splits.size() - 1)
        .allMatch(split -> split.chunks().size() <= 8);
    assertThat(joined)
        .flatMap(Split::chunks)
        .isEqualTo(splits.stream().flatMap(split -> split.chunks().stream()).toList());
  }

  private static List<Split> splits(List<Integer> sizes) {
    return IntStream.range(0, sizes.size())
        .mapToObj(
            i ->
                new InputFile(
                    Location.parse("/" + i),
                    sizes.get(i),
                    List.of(new InputFile.Copy(null, "version"))))
        .map(file -> new Split(List.of(new Chunk(file, 0, file.size())), List.of()))
        .toList();
  }
}
