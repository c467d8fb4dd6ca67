package io.kubemapreduce.runtime.input;

import static io.kubemapreduce.runtime.input.InputFixture.lines;
import static io.kubemapreduce.runtime.input.InputFixture.spec;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import io.kubemapreduce.api.RecordReader;
import io.kubemapreduce.crds.job.InputSpec;
import io.kubemapreduce.runtime.task.FatalException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest {
  private static final InputSpec TEXT = spec(Map.of());
  private static final List<String> LINES =
      new Random(1).ints(60, 0, 1000).mapToObj(number -> "line " + number).toList();
  private static final String CONTENT = String.join("\n", LINES) + "\n";

  @TempDir private Path directory;
  private InputFixture files;

  @BeforeEach
  void createFixture() {
    files = new InputFixture(directory);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "GZ", "bz2", "Bz2", "zst", "ZST", "lz4", "LZ4"})
  void joinedStreamsAreReadOnceAtAnySplitSize(String extension) throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (String piece : List.of(CONTENT.substring(0, 103), "", CONTENT.substring(103))) {
      joined.write(compress(extension, piece));
    }
    InputFile file = files.write("log." + extension, joined.toByteArray());

    assertThat(lines(TEXT, 7, file)).isEqualTo(LINES);
    assertThat(lines(TEXT, file.size(), file)).isEqualTo(LINES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bz2", "zst", "lz4"})
  void aFileCutAnywhereInsideAStreamFailsAndIsNamed(String extension) throws IOException {
    byte[] stream = compress(extension, CONTENT);
    byte[] joined = Arrays.copyOf(stream, 2 * stream.length);
    System.arraycopy(stream, 0, joined, stream.length, stream.length);

    for (int length = 1; length < joined.length; length++) {
      if (length != stream.length) {
        InputFile file = files.write("cut." + extension, Arrays.copyOf(joined, length));
        assertThatThrownBy(
                () -> lines(TEXT, 1 << 20, file), "cut at %d of %d", length, joined.length)
            .isInstanceOf(FatalException.class)
            .hasMessageStartingWith(file.location() + " is cut short or damaged");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bz2", "zst", "lz4"})
  void aFlippedBitFailsOrChangesNoRecord(String extension) throws IOException {
    byte[] stream = compress(extension, CONTENT);
    List<String> twice = Stream.concat(LINES.stream(), LINES.stream()).toList();
    int failures = 0;
    for (int index = 0; index < 2 * stream.length; index++) {
      byte[] damaged = Arrays.copyOf(stream, 2 * stream.length);
      System.arraycopy(stream, 0, damaged, stream.length, stream.length);
      damaged[index] ^= (byte) (1 << (index % 8));
      InputFile file = files.write("damaged." + extension, damaged);
      try {
        assertThat(lines(TEXT, 1 << 20, file)).as("byte %d", index).isEqualTo(twice);
      } catch (FatalException e) {
        assertThat(e).hasMessageContaining(file.location().toString());
        failures++;
      }
    }
    assertThat(failures).isGreaterThan(stream.length);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bz2", "zst", "lz4"})
  void plainTextUnderACompressedNameIsRefused(String extension) throws IOException {
    InputFile file = files.write("plain." + extension, CONTENT);

    assertThatThrownBy(() -> lines(TEXT, 1 << 20, file))
        .hasMessageStartingWith(file.location() + " is cut short or damaged, or is not ");
  }

  /** Takes the end of its stream for granted, whatever the reason. */
  static final class Careless implements RecordReader<Integer> {
    @Override
    public @Nullable Integer read(InputStream file) {
      try {
        int next = file.read();
        return next < 0 ? null : next;
      } catch (IOException | RuntimeException e) {
        return null;
      }
    }
  }

  static Stream<Map<String, String>> otherReaders() {
    return Stream.of(
        Map.of("format", "csv"),
        Map.of("format", "wholeFile"),
        Map.of("format", Careless.class.getName()),
        Map.of("encoding", "windows-1252"),
        Map.of("delimiter", "\n\n"));
  }

  @ParameterizedTest
  @MethodSource("otherReaders")
  void noReaderHidesThatAFileIsCutShort(Map<String, String> fields) throws IOException {
    byte[] stream = compress("gz", CONTENT);
    InputFile file = files.write("cut.gz", Arrays.copyOf(stream, stream.length - 20));

    assertThatThrownBy(() -> lines(spec(fields), 1 << 20, file))
        .hasMessageStartingWith(file.location() + " is cut short or damaged");
  }

  private static byte[] compress(String extension, String content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (extension.toLowerCase(Locale.ROOT)) {
          case "gz" -> new GZIPOutputStream(bytes);
          case "bz2" -> new BZip2CompressorOutputStream(bytes, 1);
          case "zst" -> new ZstdOutputStream(bytes).setChecksum(true);
          default ->
              new FramedLZ4CompressorOutputStream(
                  bytes,
                  new FramedLZ4CompressorOutputStream.Parameters(
                      FramedLZ4CompressorOutputStream.BlockSize.K64));
        }) {
      out.write(content.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
