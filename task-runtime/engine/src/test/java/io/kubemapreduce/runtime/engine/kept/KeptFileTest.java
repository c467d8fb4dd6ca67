package io.kubemapreduce.runtime.engine.kept;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.kubemapreduce.runtime.engine.output.HeldFiles;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.file.Part;
import io.kubemapreduce.runtime.model.plan.Facet;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeptFileTest {
  @TempDir private Path directory;
  private Scratch scratch;

  @BeforeEach
  void openScratch() throws IOException {
    scratch = Scratch.inShared(directory);
  }

  @AfterEach
  void closeScratch() throws IOException {
    scratch.close();
  }

  @Test
  void givesBackWhatWasKept() throws IOException {
    KeptMap kept = mapWith("a/part-m-00003");

    KeptMap copy = read(bytesOf(kept));

    assertThat(copy)
        .usingRecursiveComparison()
        .withEqualsForType((one, other) -> contentOf(one).equals(contentOf(other)), Path.class)
        .isEqualTo(kept);
    assertThat(copy.run().file()).isNotEqualTo(kept.run().file()).hasContent("sorted");
  }

  @Test
  void noticesEachTruncation() throws IOException {
    byte[] whole = bytesOf(mapWith("part"));

    for (int length = 0; length < whole.length; length++) {
      byte[] start = Arrays.copyOf(whole, length);
      assertThatIOException().as("%d bytes", length).isThrownBy(() -> read(start));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0x01, 0x80, 0xff})
  void noticesAChangeToEachByte(int bits) throws IOException {
    byte[] whole = bytesOf(mapWith("part"));

    for (int position = 0; position < whole.length; position++) {
      byte[] damaged = whole.clone();
      damaged[position] ^= (byte) bits;
      assertThatIOException().as("byte %d", position).isThrownBy(() -> read(damaged));
    }
  }

  @Test
  void refusesAFileOutsideTheOutput() throws IOException {
    byte[] stored = bytesOf(mapWith("a/../../part"));

    assertThatIOException().isThrownBy(() -> read(stored)).withMessageContaining("outside");
  }

  private KeptMap mapWith(String fileName) throws IOException {
    return new KeptMap(
        Map.of(Facet.INPUT, "digest"),
        "part-m-00003",
        new CounterValues(
            Map.of(EngineCounter.MAP_INPUT_RECORDS, 2L), Map.of("a", Map.of("b", 3L))),
        new Run(fileOf("sorted"), 4, 5, 6),
        List.of(
            new HeldFiles.File("empty", null, fileOf("")),
            new HeldFiles.File(fileName, Part.OWN_FILE, fileOf("content"))));
  }

  private Path fileOf(String content) throws IOException {
    return Files.writeString(scratch.newPath("made"), content);
  }

  private KeptMap read(byte[] stored) throws IOException {
    return new KeptFile(new ByteArrayInputStream(stored)).copyTo(scratch);
  }

  private static byte[] bytesOf(KeptMap map) throws IOException {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    KeptFile.write(map, stored);
    return stored.toByteArray();
  }

  private static String contentOf(Path file) {
    return Assertions.contentOf(file.toFile());
  }
}
