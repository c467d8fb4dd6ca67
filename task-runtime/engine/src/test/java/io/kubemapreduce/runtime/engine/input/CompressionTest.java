package io.kubemapreduce.runtime.engine.input;

import static io.kubemapreduce.runtime.engine.input.InputFixture.lines;
import static io.kubemapreduce.runtime.engine.input.InputFixture.records;
import static io.kubemapreduce.runtime.engine.input.InputFixture.spec;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import com.google.common.io.Resources;
import com.google.common.primitives.Bytes;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.lzo.LzoHadoopStreams;
import io.airlift.compress.lzo.LzopHadoopStreams;
import io.airlift.compress.snappy.SnappyFramedOutputStream;
import io.airlift.compress.snappy.SnappyHadoopStreams;
import io.kubemapreduce.api.RecordReader;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.input.compression.DecodingStream;
import io.kubemapreduce.runtime.engine.input.compression.ZstdStream;
import io.kubemapreduce.runtime.engine.input.stream.Head;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.LZMAOutputStream;

class CompressionTest {
  private static final InputOptions TEXT = spec(Map.of());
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
  @ValueSource(
      strings = {
        "gz",
        "GZ",
        "bz2",
        "Bz2",
        "zst",
        "zstd",
        "lz4",
        "xz",
        "lzma",
        "deflate",
        "lzo",
        "sz",
        "snappy",
        "hadoop.lz4",
        "lzo_deflate"
      })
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
  @ValueSource(
      strings = {"gz", "bz2", "zst", "lz4", "xz", "lzma", "deflate", "lzo", "snappy", "hadoop.lz4"})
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
  @ValueSource(strings = {"gz", "bz2", "zst", "lz4", "xz", "deflate"})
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
  @ValueSource(
      strings = {"gz", "bz2", "zst", "lz4", "xz", "lzma", "deflate", "lzo", "snappy", "br", "Z"})
  void plainTextUnderACompressedNameIsRefused(String extension) throws IOException {
    InputFile file = files.write("plain." + extension, CONTENT);

    assertThatThrownBy(() -> lines(TEXT, 1 << 20, file))
        .hasMessageStartingWith(file.location() + " is cut short or damaged, or is not ");
  }

  /**
   * Each is the lines of {@code seq -f 'line %g' 1000}, as the tool in its name compressed them.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "brotli.br",
        "compress.Z",
        "hadoop.deflate",
        "hadoop.lz4",
        "hadoop.snappy",
        "lzop-9-crc32.lzo",
        "pzstd.zst",
        "zstd-long-31.zst"
      })
  void filesOfTheRealToolsAreRead(String name) throws IOException {
    InputFile file = files.write(name, madeByTool(name));

    assertThat(lines(TEXT, 100, file))
        .isEqualTo(IntStream.rangeClosed(1, 1000).mapToObj(number -> "line " + number).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bz2", "zst", "lz4", "xz", "lzma", "lzo", "sz"})
  void aSignatureCountsWhereTheNameSaysNothingOrSomethingElse(String extension) throws IOException {
    for (String name : List.of("log", "log.txt", "log.bz2", "log.snappy")) {
      InputFile file = files.write(name, compress(extension, CONTENT));
      for (String format : List.of("text", "keyValue", "csv")) {
        assertThat(lines(spec(Map.of("format", format)), 50, file))
            .as("%s as %s", name, format)
            .isEqualTo(LINES);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BZh91AY&SY is bzip2",
        "x^2",
        "x\1hive\2row",
        "PAR1",
        "ORC",
        "ORCHID\0",
        "SEQ",
        "PK",
        "a\0b"
      })
  void textThatStartsLikeASignatureIsText(String line) throws IOException {
    assertThat(lines(TEXT, 3, files.write("text", line + "\n"))).containsExactly(line);
  }

  @ParameterizedTest
  @CsvSource({"log.gz,gz,gz", "log,zst,xz", "log.deflate.gz,deflate,gz"})
  void aFileThatWasCompressedTwiceIsRead(String name, String inner, String outer)
      throws IOException {
    InputFile file = files.write(name, compress(outer, compress(inner, CONTENT)));

    assertThat(lines(TEXT, 50, file)).isEqualTo(LINES);
  }

  @Test
  void lzopsChecksumCatchesAChangedLetter() throws IOException {
    byte[] stored = madeByTool("lzop-9-crc32.lzo");
    stored[Bytes.indexOf(stored, "line".getBytes(UTF_8))] = 'm';
    InputFile file = files.write("changed.lzo", stored);

    assertThatThrownBy(() -> lines(TEXT, 1 << 20, file))
        .hasMessageContaining("does not match its checksum");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 20})
  void joinedBrotliStreamsAreRefused(int count) throws IOException {
    byte[][] streams = Collections.nCopies(count, madeByTool("brotli.br")).toArray(byte[][]::new);
    InputFile file = files.write("joined.br", Bytes.concat(streams));

    assertThatThrownBy(() -> lines(TEXT, 1 << 20, file)).hasMessageContaining("is not brotli");
  }

  @Test
  void aWholeFileIsDecompressedOnlyIfItsNameSaysSo() throws IOException {
    InputOptions whole = spec(Map.of("format", "wholeFile"));
    byte[] gzip = compress("gz", CONTENT);

    assertThat(records(whole, 50, files.write("blob", gzip), files.write("log.gz", gzip)))
        .<Object>map(Map.Entry::getValue)
        .containsExactly(Text.copyOf(gzip), Text.of(CONTENT));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bz2"})
  void zerosMayFollowTheLastStreamOnly(String extension) throws IOException {
    byte[] stream = compress(extension, CONTENT);
    InputFile padded = files.write("padded." + extension, Bytes.concat(stream, new byte[1001]));
    InputFile holed = files.write("holed." + extension, Bytes.concat(stream, new byte[9], stream));

    assertThat(lines(TEXT, 1 << 20, padded)).isEqualTo(LINES);
    assertThatThrownBy(() -> lines(TEXT, 1 << 20, holed))
        .hasMessageContaining("a gap filled with zeros");
  }

  @Test
  void aGzipExtraFieldMayHoldAnything() throws IOException {
    byte[] plain = compress("gz", CONTENT);
    byte[] member =
        Bytes.concat(
            Arrays.copyOf(plain, 10),
            "\5\0hello".getBytes(UTF_8),
            Arrays.copyOfRange(plain, 10, plain.length));
    member[3] |= 4;

    assertThat(lines(TEXT, 1 << 20, files.write("extra.gz", Bytes.concat(member, member))))
        .isEqualTo(Stream.concat(LINES.stream(), LINES.stream()).toList());
  }

  @Test
  void aZstdWindowThatOutgrowsMemoryIsReportedAsThat() throws IOException {
    ByteArrayOutputStream wide = new ByteArrayOutputStream();
    try (OutputStream out = new ZstdOutputStream(wide).setLong(22)) {
      out.write(new byte[3 << 20]);
    }
    byte[] wideLater = Bytes.concat(compress("zst", CONTENT), wide.toByteArray());

    for (byte[] stored : List.of(wide.toByteArray(), wideLater)) {
      try (InputStream in =
          new DecodingStream(
              new ByteArrayInputStream(stored),
              encoded -> new ZstdStream(encoded, Head.ofMarkable(encoded), 2 << 20),
              Location.parse("s3://logs/wide.zst"),
              "is damaged")) {
        assertThatThrownBy(in::readAllBytes)
            .hasMessageStartingWith(
                "s3://logs/wide.zst was compressed with a window that does not fit in memory");
      }
    }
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

  private static byte[] madeByTool(String name) throws IOException {
    return Resources.toByteArray(Resources.getResource("compressed/" + name));
  }

  private static byte[] compress(String extension, String content) throws IOException {
    return compress(extension, content.getBytes(UTF_8));
  }

  private static byte[] compress(String extension, byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (extension.toLowerCase(Locale.ROOT)) {
          case "gz" -> new GZIPOutputStream(bytes);
          case "bz2" -> new BZip2CompressorOutputStream(bytes, 1);
          case "zst", "zstd" -> new ZstdOutputStream(bytes).setChecksum(true);
          case "xz" -> new XZCompressorOutputStream(bytes, 0);
          case "lzma" -> new LZMAOutputStream(bytes, new LZMA2Options(0), -1);
          case "deflate" -> new DeflaterOutputStream(bytes);
          case "lzo" -> new LzopHadoopStreams().createOutputStream(bytes);
          case "lzo_deflate" -> new LzoHadoopStreams().createOutputStream(bytes);
          case "sz" -> new SnappyFramedOutputStream(bytes);
          case "snappy" -> new SnappyHadoopStreams().createOutputStream(bytes);
          case "hadoop.lz4" -> new Lz4HadoopStreams().createOutputStream(bytes);
          default ->
              new FramedLZ4CompressorOutputStream(
                  bytes,
                  new FramedLZ4CompressorOutputStream.Parameters(
                      FramedLZ4CompressorOutputStream.BlockSize.K64));
        }) {
      out.write(content);
    }
    return bytes.toByteArray();
  }
}
