package io.kubemapreduce.runtime.engine.input;

import static io.kubemapreduce.runtime.engine.input.InputFixture.lines;
import static io.kubemapreduce.runtime.engine.input.InputFixture.records;
import static io.kubemapreduce.runtime.engine.input.InputFixture.spec;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.model.file.InputFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BinaryFormatTest {
  @TempDir private Path directory;

  static Stream<Arguments> files() throws IOException {
    return Stream.of(
        Arguments.of("logs.zip", zip(), "a zip archive"),
        Arguments.of("logs.gz", zip(), "a zip archive"),
        Arguments.of("sales.xlsx", zip(), "a spreadsheet"),
        Arguments.of("logs.tar.gz", gzippedTar(), "a tar archive"),
        Arguments.of("logs.tgz", gzippedTar(), "a tar archive"),
        Arguments.of("logs.7z", bytes("7z\274\257'\34\0\4"), "a 7z archive"),
        Arguments.of("part-0.snappy.parquet", bytes("PAR1\25\4\25@"), "a Parquet file"),
        Arguments.of("part-0", bytes("Obj\1\4\26avro.schema"), "an Avro file"),
        Arguments.of("000000_0", bytes("ORC\21\0\0\n\6"), "an ORC file"),
        Arguments.of("part-r-00000", bytes("SEQ\6\31org.apache.hadoop.io.Text"), "a SequenceFile"),
        Arguments.of("log.lz", bytes("LZIP\1\f\0"), "compressed with lzip"),
        Arguments.of("log.lzo.index", bytes("\0\0\0\0\0\0\0&"), "the index of an LZO file"),
        Arguments.of("little", "id\nsecond\n".getBytes(UTF_16LE), "UTF-16 with no byte-order mark"),
        Arguments.of("big", "id\nsecond\n".getBytes(UTF_16BE), "UTF-16 with no byte-order mark"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("files")
  void whatIsNotTextIsRefusedAsWhatItIs(String name, byte[] content, String kind)
      throws IOException {
    InputFile file = new InputFixture(directory).write(name, content);

    for (String format : List.of("text", "keyValue", "csv")) {
      assertThatThrownBy(() -> lines(spec(Map.of("format", format)), 5, file), "as %s", format)
          .hasMessageStartingWith(file.location() + " is " + kind);
    }
  }

  @Test
  void aWholeFileMayBeAnArchive() throws IOException {
    byte[] zip = zip();
    InputFile file = new InputFixture(directory).write("logs.zip", zip);

    assertThat(records(spec(Map.of("format", "wholeFile")), 5, file))
        .<Object>map(Map.Entry::getValue)
        .containsExactly(Text.copyOf(zip));
  }

  private static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }

  private static byte[] zip() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry("log"));
    }
    return bytes.toByteArray();
  }

  private static byte[] gzippedTar() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
      tar.putArchiveEntry(new TarArchiveEntry("log"));
      tar.closeArchiveEntry();
    }
    return bytes.toByteArray();
  }
}
