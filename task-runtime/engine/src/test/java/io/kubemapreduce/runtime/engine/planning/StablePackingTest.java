package io.kubemapreduce.runtime.engine.planning;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The splits of an incremental job, which must stay as they are when other files come and go. */
class StablePackingTest {
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 60);
  private static final int SPLIT_BYTES = 1 << 20;
  private static final int FILES = 3_000;

  private final Random random = new Random(SEED);

  @ParameterizedTest
  @ValueSource(ints = {1, 1 << 10, 1 << 15, 1 << 18, 1 << 21})
  void oneFileMoreOrLessChangesOnlyAFewOfTheOthersSplits(int maxFileBytes) {
    List<InputFile> files = randomFiles(maxFileBytes);
    Set<Split> before = Set.copyOf(cut(files));

    for (int round = 0; round < ROUNDS; round++) {
      // The first files are mapped one by one, so half of the changes are among them.
      int place = random.nextInt(random.nextBoolean() ? 300 : FILES);
      List<InputFile> others = new ArrayList<>(files);
      InputFile file;
      if (random.nextBoolean()) {
        file = others.remove(place);
      } else {
        file = file(random.nextInt(4) == 0 ? 300L * SPLIT_BYTES : random.nextInt(maxFileBytes));
        others.add(place, file);
      }

      assertThat(Sets.difference(Set.copyOf(cut(others)), before))
          .as("-Dfuzz.seed=%d, %d bytes at %d", SEED, file.size(), place)
          .filteredOn(
              split -> split.chunks().stream().anyMatch(chunk -> !chunk.file().equals(file)))
          .hasSizeLessThanOrEqualTo(4);
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 400", "1024, 400", "32768, 800", "2097152, 6000"})
  void splitsAreFewAndNotTooLargeAndHaveEveryByteInOrder(int maxFileBytes, int maxSplits) {
    List<InputFile> files = randomFiles(maxFileBytes);

    List<Split> splits = cut(files);

    assertThat(splits)
        .hasSizeLessThan(maxSplits)
        .allMatch(split -> split.length() <= SPLIT_BYTES && split.chunks().size() <= 1_000);
    assertThat(splits.stream().flatMap(split -> split.chunks().stream()).toList())
        .isEqualTo(files.stream().flatMap(StablePackingTest::chunksOf).toList());
  }

  @Test
  void fewFilesAreMappedOneByOne() {
    List<Split> splits = cut(randomFiles(100).subList(0, 256));

    assertThat(splits).hasSize(256);
  }

  private List<InputFile> randomFiles(int maxBytes) {
    return Stream.generate(() -> file(random.nextInt(maxBytes))).limit(FILES).toList();
  }

  private InputFile file(long size) {
    return InputFile.of(
        new StoredFile(Location.parse("s3://logs/" + random.nextLong()), size, "version"), null);
  }

  private static List<Split> cut(List<InputFile> files) {
    SplitCutter cutter = new SplitCutter(true);
    files.forEach(file -> cutter.add(file, SPLIT_BYTES));
    return cutter.splits();
  }

  private static Stream<Chunk> chunksOf(InputFile file) {
    return LongStream.iterate(
            0, start -> start == 0 || start < file.size(), start -> start + SPLIT_BYTES)
        .mapToObj(start -> new Chunk(file, start, Math.min(file.size(), start + SPLIT_BYTES)));
  }
}
