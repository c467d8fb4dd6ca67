package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.HandMadeFile.column;
import static io.kubemapreduce.runtime.engine.input.parquet.HandMadeFile.group;
import static io.kubemapreduce.runtime.engine.input.parquet.HandMadeFile.ints;
import static io.kubemapreduce.runtime.engine.input.parquet.HandMadeFile.levels;
import static io.kubemapreduce.runtime.engine.input.parquet.HandMadeFile.longs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import io.airlift.compress.lz4.Lz4Compressor;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.file.BadRecordException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayWriter;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What other writers than DuckDB put in their files. */
class OtherWritersTest {
  private static final SchemaElement NUMBER = column(REQUIRED, Type.INT32, "n");

  @TempDir private Path directory;
  private final ParquetFixture reader = new ParquetFixture();

  @Test
  void oldListsHaveNoGroupAroundAnElement() throws IOException {
    SchemaElement list = group(REQUIRED, "l", 1).setConverted_type(ConvertedType.LIST);
    SchemaElement repeated = column(REPEATED, Type.INT32, "n");

    assertThat(twoAndNone(repeated)).containsExactly("{'n':[1,2]}", "{'n':[]}");
    assertThat(twoAndNone(list, repeated)).containsExactly("{'l':[1,2]}", "{'l':[]}");
    assertThat(twoAndNone(list, group(REPEATED, "bag", 1), NUMBER)).startsWith("{'l':[1,2]}");
    for (String name : List.of("array", "l_tuple")) {
      assertThat(twoAndNone(list, group(REPEATED, name, 1), NUMBER))
          .startsWith("{'l':[{'n':1},{'n':2}]}");
    }
    SchemaElement inner = group(REPEATED, "inner", 1).setConverted_type(ConvertedType.LIST);
    assertThat(json(new HandMadeFile(1, list, inner, repeated).add("021", "222", ints(1, 2, 3))))
        .containsExactly("{'l':[[1,2],[3]]}");
  }

  @Test
  void anOldMapIsMarkedAsItsEntriesShouldBe() throws IOException {
    HandMadeFile file =
        new HandMadeFile(
            1,
            group(REQUIRED, "m", 1).setConverted_type(ConvertedType.MAP_KEY_VALUE),
            group(REPEATED, "map", 2),
            NUMBER,
            column(OPTIONAL, Type.INT32, "v"));

    assertThat(json(file.add("01", "11", ints(9, 8)).add("01", "21", ints(7))))
        .containsExactly("{'m':{'9':7,'8':null}}");
  }

  @Test
  void aListMayGoOnInTheNextPage() throws IOException {
    HandMadeFile file = new HandMadeFile(2, column(REPEATED, Type.INT32, "n"));
    file.add("01", "11", ints(1, 2)).addPage(2, levels("10"), levels("11"), ints(3, 4));

    assertThat(json(file)).containsExactly("{'n':[1,2,3]}", "{'n':[4]}");
  }

  @Test
  void oldLevelsArePackedFromTheHighBit() throws IOException {
    HandMadeFile file = new HandMadeFile(3, column(OPTIONAL, Type.INT32, "n"));
    file.levelEncoding = Encoding.BIT_PACKED;

    assertThat(json(file.add(3, new byte[0], new byte[] {0b0110_0000}, ints(1, 2))))
        .containsExactly("{'n':null}", "{'n':1}", "{'n':2}");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void lz4MayHaveHadoopsFramingAndVersion2LeavesLevelsPlain(boolean isFramed) throws IOException {
    HandMadeFile file = new HandMadeFile(3, column(OPTIONAL, Type.INT32, "n"));
    file.isVersion2 = true;
    file.headerChange = header -> header.data_page_header_v2.setNum_nulls(1);
    file.codec = CompressionCodec.LZ4;
    file.compressor =
        plain -> {
          byte[] room = new byte[100];
          int size = new Lz4Compressor().compress(plain, 0, plain.length, room, 0, room.length);
          byte[] frame = ByteBuffer.allocate(8).putInt(plain.length).putInt(size).array();
          return Bytes.concat(isFramed ? frame : new byte[0], Arrays.copyOf(room, size));
        };

    assertThat(json(file.add("", "101", ints(1, 2))))
        .containsExactly("{'n':1}", "{'n':null}", "{'n':2}");
  }

  @Test
  void stringsMayShareTheirStarts() throws IOException {
    List<String> words = new Random(14).ints(700).sorted().mapToObj(Integer::toString).toList();
    HandMadeFile file = new HandMadeFile(words.size(), column(REQUIRED, Type.BYTE_ARRAY, "s"));
    file.encoding = Encoding.DELTA_BYTE_ARRAY;
    try (ValuesWriter writer = new DeltaByteArrayWriter(64, 64, new HeapByteBufferAllocator())) {
      words.forEach(word -> writer.writeBytes(Binary.fromString(word)));
      file.add(writer.getBytes().toInputStream().readAllBytes());
    }

    assertThat(reader.rows(file.write(directory)))
        .map(row -> new String(row.getBytes("s"), UTF_8))
        .isEqualTo(words);
  }

  /** The pages and their long headers lie across the ends of several windows. */
  @Test
  void aLargeColumnIsReadAPageAtATime() throws IOException {
    HandMadeFile file = new HandMadeFile(60_000, NUMBER);
    file.headerChange =
        header -> header.data_page_header.setStatistics(new Statistics().setMax(new byte[150_000]));
    file.add(0, new byte[0], new byte[0], ints());
    for (int first = 0; first < 60_000; first += 1_000) {
      file.addPage(
          1_000, new byte[0], new byte[0], ints(IntStream.range(first, first + 1_000).toArray()));
    }
    Path path = file.write(directory);

    assertThat(reader.open(path).next()).isTrue();
    assertThat(reader.counters.get(EngineCounter.BYTES_READ)).isLessThan(Files.size(path) / 2);
    assertThat(reader.rows(path))
        .map(row -> row.getInt("n"))
        .isEqualTo(IntStream.range(0, 60_000).boxed().toList());
  }

  @Test
  void halfPrecisionNumbersAreExact() throws IOException {
    SchemaElement half =
        column(REQUIRED, Type.FIXED_LEN_BYTE_ARRAY, "h")
            .setType_length(2)
            .setLogicalType(LogicalType.FLOAT16(new Float16Type()));
    byte[] halves = HexFormat.of().parseHex("003c" + "00c1" + "ff7b" + "0100" + "00fc" + "007e");

    assertThat(values(new HandMadeFile(6, half).add(halves)))
        .containsExactly(1f, -2.5f, 65504f, 0x1p-24f, Float.NEGATIVE_INFINITY, Float.NaN);
  }

  @Test
  void int96KeepsNanosecondsAndTheFarDatesOnWhichSparkOverflows() throws IOException {
    long overflowed = new BigInteger("9300247196400000000").longValue(); // Julian microseconds.
    byte[] stored =
        Bytes.concat(
            longs(1),
            ints(5_373_484),
            longs(overflowed % 86_400_000_000L * 1_000),
            ints((int) (overflowed / 86_400_000_000L)));

    assertThat(values(new HandMadeFile(2, column(REQUIRED, Type.INT96, "t")).add(stored)))
        .containsExactly(
            Instant.parse("9999-12-31T00:00:00.000000001Z"),
            Instant.ofEpochSecond(9_089_380_393_200L));
  }

  @Test
  void sparksLegacyDatesAreTheDaysThatItsUsersWrote() throws IOException {
    SchemaElement date = column(REQUIRED, Type.INT32, "d").setConverted_type(ConvertedType.DATE);
    HandMadeFile file = new HandMadeFile(3, date).add(ints(-719_164, -141_428, -141_427));

    assertThat(values(bySpark(file, "version", "3.5.1"))).startsWith(LocalDate.of(0, 12, 30));
    List<LocalDate> written =
        List.of(LocalDate.of(1, 1, 1), LocalDate.of(1582, 10, 4), LocalDate.of(1582, 10, 15));
    assertThat(values(bySpark(file, "version", "2.4.8"))).isEqualTo(written);
    assertThat(values(bySpark(file, "version", "3.5.1", "legacyDateTime", ""))).isEqualTo(written);
  }

  @Test
  void sparksLegacyTimestampsBefore1900NeedTheWritersZone() throws IOException {
    SchemaElement timestamp =
        column(REQUIRED, Type.INT64, "t").setConverted_type(ConvertedType.TIMESTAMP_MILLIS);
    // Midnight of the Julian 0001-01-01, eight hours behind UTC.
    HandMadeFile file = new HandMadeFile(1, timestamp).add(longs(-62_135_740_800_000L));

    assertThat(values(bySpark(file, "legacyDateTime", "", "timeZone", "America/Los_Angeles")))
        .containsExactly(Instant.parse("0001-01-01T07:52:58Z"));
    assertThatThrownBy(() -> values(bySpark(file, "version", "2.4.8")))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("legacy calendar");
  }

  private static HandMadeFile bySpark(HandMadeFile file, String... keysAndValues) {
    file.footer()
        .setKey_value_metadata(
            Lists.partition(List.of(keysAndValues), 2).stream()
                .map(pair -> new KeyValue("org.apache.spark." + pair.get(0)).setValue(pair.get(1)))
                .toList());
    return file;
  }

  private List<String> twoAndNone(SchemaElement... field) throws IOException {
    return json(new HandMadeFile(2, field).add("010", "110", ints(1, 2)));
  }

  private List<String> json(HandMadeFile file) throws IOException {
    return reader.json(file.write(directory));
  }

  private List<Object> values(HandMadeFile file) throws IOException {
    return Lists.transform(reader.rows(file.write(directory)), row -> row.values().get(0));
  }
}
