package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.HandMadeFile.column;
import static io.kubemapreduce.runtime.engine.input.parquet.HandMadeFile.group;
import static io.kubemapreduce.runtime.engine.input.parquet.HandMadeFile.ints;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import com.sun.management.ThreadMXBean;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.BadRecordException;
import io.kubemapreduce.runtime.model.file.DamagedFileException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.parquet.format.AesGcmV1;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every refusal names its file and takes little memory, and only damage passes for damage. */
class RefusalsTest {
  private static final long MAX_ALLOCATED_BYTES = 48 << 20;
  private static final SchemaElement NUMBER = column(REQUIRED, Type.INT32, "n");
  private static final byte[] HEAD = "PAR1".getBytes(UTF_8);

  @TempDir private Path directory;
  private final ParquetFixture reader = new ParquetFixture().limitRecordsTo(1 << 20);

  @Test
  void anotherFormatAndACutFileAreToldApart() throws IOException {
    Path file = numbers().write(directory);
    byte[] whole = Files.readAllBytes(file);

    assertDamaged(Files.write(file, Arrays.copyOf(whole, whole.length - 1)), "cut short");
    assertDamaged(Files.writeString(file, "name,age\nAda,36\n"), "another format");
    assertDamaged(Files.writeString(file, "PAR1"), "too short");
    assertDamaged(
        Files.write(file, Bytes.concat(HEAD, ints(0, 1 << 30), HEAD)), "impossible length");
  }

  @Test
  void aFooterCannotDeclareMoreThanItHolds() throws IOException {
    String hugeList = "29fcffffffff07";
    String hugeString = "68ffffffff07";
    for (String footer : List.of(hugeList, hugeString)) {
      assertDamaged(HandMadeFile.write(directory, HEAD, hex(footer)), "its footer is shorter");
    }
    assertDamaged(
        HandMadeFile.write(directory, HEAD, hex("fc".repeat(100_000))), "cannot be parsed");
  }

  @Test
  void encryptionAndDeepNestingAreNotDamage() throws IOException {
    HandMadeFile plainFooter = numbers();
    plainFooter.footer().setEncryption_algorithm(EncryptionAlgorithm.AES_GCM_V1(new AesGcmV1()));
    assertUnsupported(plainFooter.write(directory), "it is encrypted");
    assertUnsupported(
        Files.writeString(directory.resolve("e"), "PARE12345678PARE"), "it is encrypted");

    SchemaElement[] deep = new SchemaElement[10_000];
    Arrays.fill(deep, group(REQUIRED, "g", 1));
    assertUnsupported(new HandMadeFile(0, deep).write(directory), "more than 100 deep");
  }

  @Test
  void anEncodingOfALaterVersionIsNotDamage() throws IOException {
    HandMadeFile file = new HandMadeFile(2, NUMBER);
    file.encoding = Encoding.BYTE_STREAM_SPLIT;
    Path path = file.add(ints(1, 2)).write(directory);
    // Thrift has this encoding's 9 as 18, both in the page and in the footer.
    String later = Files.readString(path, ISO_8859_1).replace((char) 18, (char) 120);

    assertUnsupported(Files.writeString(path, later, ISO_8859_1), "n has an unknown encoding");
  }

  @Test
  void aPageMustMatchItsChecksum() throws IOException {
    CRC32 crc = new CRC32();
    crc.update(ints(1, 2));
    int sum = (int) crc.getValue();

    assertThat(reader.rows(numbers(header -> header.setCrc(sum)))).hasSize(2);
    assertDamaged(
        numbers(header -> header.setCrc(sum + 1)), "column n, a page does not match its checksum");
  }

  @Test
  void aPageCannotDeclareMoreThanItsColumnOrTheHeapHolds() throws IOException {
    assertDamaged(numbers(header -> header.setCompressed_page_size(1 << 30)), "past the end");
    assertDamaged(
        numbers(header -> header.setUncompressed_page_size(1 << 30)), "larger than its whole");

    HandMadeFile file = new HandMadeFile(2, NUMBER);
    file.codec = CompressionCodec.ZSTD;
    file.headerChange = header -> header.setUncompressed_page_size(Integer.MAX_VALUE);
    file.add(ints(1, 2)).lastColumn().setTotal_uncompressed_size(Integer.MAX_VALUE);
    assertUnsupported(file.write(directory), "give the task more memory");
  }

  @Test
  void countsThatDisagreeAreDamage() throws IOException {
    assertDamaged(numbers(header -> header.data_page_header.setNum_values(1)), "fewer values");
    assertDamaged(numbers(header -> header.data_page_header.setNum_values(3)), "more values");

    HandMadeFile file = numbers();
    file.footer().setNum_rows(3);
    assertDamaged(file.write(directory), "disagree on the number of rows");
    file.footer().row_groups.get(0).setNum_rows(3);
    assertDamaged(file.write(directory), "does not fit its rows");

    SchemaElement list = column(REPEATED, Type.INT32, "n");
    assertDamaged(
        new HandMadeFile(1, list).add("010", "111", ints(1, 2, 3)).write(directory), "more values");
    assertDamaged(
        new HandMadeFile(2, list).add("01", "11", ints(1, 2)).write(directory), "fewer values");
  }

  @Test
  void columnsMustAgreeOnTheShapeOfARow() throws IOException {
    HandMadeFile file = new HandMadeFile(2, group(REPEATED, "g", 2), NUMBER, NUMBER);
    file.add("010", "111", ints(1, 2, 3)).add("001", "111", ints(1, 2, 3));

    assertDamaged(file.write(directory), "the other columns");
  }

  @Test
  void aFewBytesThatStandForAHugeListTakeNoMemory() throws IOException {
    String run = "8080800a"; // Ten times 2^20 values.
    HandMadeFile file =
        new HandMadeFile(1, group(REPEATED, "g", 1), column(OPTIONAL, Type.BOOLEAN, "b"));
    file.footer().schema.add(1, group(REQUIRED, "l", 1).setConverted_type(ConvertedType.LIST));
    file.add((10 << 20) + 1, hex("0200" + run + "01"), hex("0201" + run + "01"), new byte[0]);

    assertThat(refusalOf(file.write(directory)))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("maxRecordSize");
  }

  @Test
  void aFileThatChangesIsNotDamaged() throws IOException {
    Path file = numbers().write(directory);
    ParquetReader open = reader.open(file);
    Files.delete(file);

    assertThatThrownBy(open::next)
        .isExactlyInstanceOf(FatalException.class)
        .hasMessageContaining("changed or deleted");
  }

  /** A longer run is {@code -Dparquet.mutations=1000000}. */
  @Test
  void aMutatedFileIsReadOrClearlyRefused() throws Exception {
    List<byte[]> sound = soundFiles();
    int mutations = Integer.getInteger("parquet.mutations", 4_000);
    int refused = 0;
    for (int seed = 0; seed < mutations; seed++) {
      byte[] bytes = mutate(sound.get(seed % sound.size()), new SplittableRandom(seed));
      try {
        refused += refusalOf(Files.write(directory.resolve("mutated"), bytes)) == null ? 0 : 1;
      } catch (RuntimeException | Error e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
    assertThat(refused).isBetween(mutations / 4, mutations * 19 / 20);
  }

  private List<byte[]> soundFiles() throws SQLException, IOException {
    String query =
        """
        SELECT range i, range %% 3 = 0 b, 's' || range %% 3 few, 'm' || hash(range) many, range / 7 f,
          range::DECIMAL(30, 2) d, DATE '2020-01-01' + range::INT AS day, TIME '12:00' t,
          [{x: x, y: [nullif(x, 1)]} FOR x IN range(range %% 3)] l, MAP {'k': nullif(range %% 4, 0)} m
        FROM range(%d)
        """
            .formatted(40);
    List<byte[]> files = new ArrayList<>();
    try (Connection duckDb = ParquetFixture.duckDb()) {
      for (String codec :
          List.of("uncompressed", "uncompressed", "snappy", "zstd", "gzip", "lz4_raw", "brotli")) {
        String options =
            "COMPRESSION %s, PARQUET_VERSION v%d".formatted(codec, 1 + files.size() % 2);
        files.add(
            Files.readAllBytes(
                ParquetFixture.write(duckDb, directory.resolve("s"), query, options)));
      }
    }
    return files;
  }

  private static byte[] mutate(byte[] sound, SplittableRandom random) {
    byte[] bytes = sound.clone();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      int at = random.nextInt(bytes.length - 4);
      switch (random.nextInt(5)) {
        case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 1 -> bytes[at] = (byte) random.nextInt();
        case 2 -> bytes[at] += (byte) (random.nextBoolean() ? 2 : -2);
        case 3 -> System.arraycopy(hex("feffffff07"), 0, bytes, at, 5);
        default -> System.arraycopy(sound, random.nextInt(sound.length - 4), bytes, at, 5);
      }
    }
    return bytes;
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }

  private static HandMadeFile numbers() throws IOException {
    return new HandMadeFile(2, NUMBER).add(ints(1, 2));
  }

  private Path numbers(Consumer<PageHeader> change) throws IOException {
    HandMadeFile file = new HandMadeFile(2, NUMBER);
    file.headerChange = change;
    return file.add(ints(1, 2)).write(directory);
  }

  private void assertDamaged(Path file, String fault) throws IOException {
    assertThat(refusalOf(file))
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContaining(fault);
  }

  private void assertUnsupported(Path file, String cause) throws IOException {
    assertThat(refusalOf(file))
        .isExactlyInstanceOf(FatalException.class)
        .hasMessageContaining(cause);
  }

  /** Returns null if the file is read to its end. */
  private FatalException refusalOf(Path file) throws IOException {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    FatalException refusal = null;
    try {
      reader.rows(file);
    } catch (FatalException e) {
      assertThat(e).hasMessageContaining(file.getFileName().toString());
      refusal = e;
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(MAX_ALLOCATED_BYTES);
    return refusal;
  }
}
