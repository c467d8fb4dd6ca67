package io.kubemapreduce.runtime.engine.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage to any byte of a run is caught before a wrong record is shown. */
class RunFileTest {
  private static final List<List<Pair>> PARTITIONS =
      List.of(
          List.of(new Pair("", ""), new Pair("a", "1"), new Pair("b", "2")),
          List.of(),
          List.of(new Pair("c", "\0\0")));

  private Path file;
  private Run run;
  private byte[] intact;

  @BeforeEach
  void writeRun(@TempDir Path folder) throws IOException {
    file = folder.resolve("run");
    run = Runs.write(file, PARTITIONS);
    intact = Files.readAllBytes(file);
  }

  @Test
  void anIntactRunReadsBack() throws IOException {
    for (int partition = 0; partition < PARTITIONS.size(); partition++) {
      assertThat(Runs.read(run, partition)).isEqualTo(PARTITIONS.get(partition));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0x01, 0x04, 0x80, 0xFF})
  void anyChangedByteIsCaught(int flippedBits) throws IOException {
    for (int position = 0; position < intact.length; position++) {
      byte[] damaged = intact.clone();
      damaged[position] ^= (byte) flippedBits;
      overwrite(damaged);

      assertThat(damagedPartitions()).as("after a change to byte %d", position).isPositive();
    }
  }

  @Test
  void anyTruncationIsCaught() throws IOException {
    for (int length = intact.length - 1; length >= 0; length--) {
      overwrite(Arrays.copyOf(intact, length));

      assertThat(damagedPartitions()).as("with %d bytes left", length).isEqualTo(PARTITIONS.size());
    }
  }

  @Test
  void truncationAfterTheIndexWasReadIsCaught() throws IOException {
    Segment segment = RunFile.segment(file, 0);
    for (int length = (int) segment.endBytes() - 1; length >= 0; length--) {
      overwrite(Arrays.copyOf(intact, length));

      assertThatThrownBy(() -> Runs.read(segment)).isInstanceOf(CorruptRunException.class);
    }
  }

  @Test
  void aMergeNamesTheSegmentWhoseLaterBlockIsDamaged(@TempDir Path folder) throws IOException {
    List<Pair> blockEach = Collections.nCopies(3, new Pair("key", "v".repeat(50_000)));
    Segment sound =
        RunFile.segment(Runs.write(folder.resolve("sound"), List.of(blockEach)).file(), 0);
    Segment damaged = RunFile.segment(Runs.write(file, List.of(blockEach)).file(), 0);
    byte[] bytes = Files.readAllBytes(file);
    bytes[(int) damaged.endBytes() - 1] ^= 1;
    overwrite(bytes);

    assertThatExceptionOfType(CorruptRunException.class)
        .isThrownBy(() -> Runs.drain(new MergeCursor(List.of(sound, damaged), null)))
        .extracting(CorruptRunException::segment)
        .isEqualTo(damaged);
  }

  /** Writes in place, because some file systems flush a file that was emptied and written again. */
  private void overwrite(byte[] bytes) throws IOException {
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      out.write(bytes);
      out.setLength(bytes.length);
    }
  }

  /** Counts the partitions that are refused, and checks each record that is shown. */
  private int damagedPartitions() throws IOException {
    int damaged = 0;
    for (int partition = 0; partition < PARTITIONS.size(); partition++) {
      try (RecordCursor records = new SegmentCursor(RunFile.segment(file, partition))) {
        for (Pair expected : PARTITIONS.get(partition)) {
          assertThat(records.next()).isTrue();
          assertThat(Pair.of(records)).isEqualTo(expected);
        }
        assertThat(records.next()).isFalse();
      } catch (CorruptRunException e) {
        damaged++;
      }
    }
    return damaged;
  }
}
