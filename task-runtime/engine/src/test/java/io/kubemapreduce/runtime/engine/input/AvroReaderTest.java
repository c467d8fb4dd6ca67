package io.kubemapreduce.runtime.engine.input;

import static io.kubemapreduce.runtime.engine.input.AvroFiles.MARKER;
import static io.kubemapreduce.runtime.engine.input.AvroFiles.block;
import static io.kubemapreduce.runtime.engine.input.AvroFiles.encoded;
import static io.kubemapreduce.runtime.engine.input.AvroFiles.header;
import static io.kubemapreduce.runtime.engine.input.AvroFiles.oneBlock;
import static io.kubemapreduce.runtime.engine.input.AvroFiles.record;
import static io.kubemapreduce.runtime.engine.input.AvroFiles.schema;
import static io.kubemapreduce.runtime.engine.input.AvroFiles.written;
import static io.kubemapreduce.runtime.engine.input.RowScan.columns;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.github.luben.zstd.Zstd;
import com.google.common.primitives.Bytes;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.input.row.Columns;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.DamagedFileException;
import io.kubemapreduce.runtime.model.file.InputFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

class AvroReaderTest {
  private static final String LIST = record("Node", "n 'long'", "next ['null','Node']");

  @TempDir Path directory;

  static Stream<Arguments> types() {
    byte[] sixteen = HexFormat.of().parseHex("00112233445566778899aabbccddeeff");
    BigDecimal big = new BigDecimal("-123456789012345678901234567890.125");
    return Stream.of(
        arguments("'null'", null, null),
        arguments("'boolean'", true, true),
        arguments("'int'", Integer.MIN_VALUE, (long) Integer.MIN_VALUE),
        arguments("'long'", Long.MAX_VALUE, Long.MAX_VALUE),
        arguments("'float'", 0.1f, 0.1f),
        arguments("'double'", -0.1, -0.1),
        arguments("'string'", "né\n", Text.of("né\n")),
        arguments("'bytes'", ByteBuffer.wrap(sixteen), sixteen),
        arguments("{'type':'fixed','name':'F','size':16}", sixteen, sixteen),
        arguments("{'type':'enum','name':'E','symbols':['A','B']}", 'B', Text.of("B")),
        arguments("['null','long','string']", "x", Text.of("x")),
        arguments(
            "{'type':'array','items':['null','int']}",
            Arrays.asList(1, null),
            Arrays.asList(1L, null)),
        arguments("{'type':'map','values':'int'}", Map.of("k", 1), Map.of(Text.of("k"), 1L)),
        arguments(logical("int", "date"), -1, LocalDate.of(1969, 12, 31)),
        arguments(logical("int", "time-millis"), 1001, LocalTime.parse("00:00:01.001")),
        arguments(logical("long", "time-micros"), 1001L, LocalTime.parse("00:00:00.001001")),
        arguments(
            logical("long", "timestamp-millis"),
            Long.MAX_VALUE,
            Instant.ofEpochMilli(Long.MAX_VALUE)),
        arguments(logical("long", "timestamp-micros"), -1L, Instant.EPOCH.minusNanos(1000)),
        arguments(logical("long", "timestamp-nanos"), 1L, Instant.EPOCH.plusNanos(1)),
        arguments(
            logical("long", "local-timestamp-millis"),
            1L,
            LocalDateTime.parse("1970-01-01T00:00:00.001")),
        arguments(
            logical("long", "local-timestamp-micros"),
            -1L,
            LocalDateTime.parse("1969-12-31T23:59:59.999999")),
        arguments(
            logical("long", "local-timestamp-nanos"),
            1L,
            LocalDateTime.parse("1970-01-01T00:00:00.000000001")),
        arguments(logical("long", "date"), 7L, 7L),
        arguments(logical("long", "unheard-of"), 7L, 7L),
        arguments(
            "{'type':'bytes','logicalType':'decimal','precision':38,'scale':3}",
            ByteBuffer.wrap(big.unscaledValue().toByteArray()),
            big),
        arguments(
            "{'type':'fixed','name':'F','size':2,'logicalType':'decimal','precision':4,'scale':2}",
            new byte[] {-1, -2},
            new BigDecimal("-0.02")),
        arguments(
            logical("bytes", "big-decimal"),
            new Conversions.BigDecimalConversion().toBytes(big, null, null),
            big),
        arguments(logical("string", "uuid"), "0-0", Text.of("0-0")),
        arguments(
            "{'type':'fixed','name':'F','size':16,'logicalType':'uuid'}",
            sixteen,
            Text.of("00112233-4455-6677-8899-aabbccddeeff")),
        arguments(
            "{'type':'fixed','name':'F','size':12,'logicalType':'duration'}",
            HexFormat.of().parseHex("0100000002000000ffffffff"),
            new Row(List.of("months", "days", "millis"), List.of(1L, 2L, 0xFFFFFFFFL))));
  }

  @ParameterizedTest
  @MethodSource("types")
  void readsEachTypeAloneAndSkipsItInARecord(String type, Object given, Object expected)
      throws IOException {
    Schema schema = schema(type);
    Object datum = given;
    if (given instanceof byte[] bytes) {
      datum = new GenericData.Fixed(schema, bytes);
    } else if (given instanceof Character symbol) {
      datum = new GenericData.EnumSymbol(schema, symbol);
    }
    Row alone = scan(written(schema, "null", 100, Arrays.asList(datum))).only();
    assertThat(alone.header()).containsExactly("value");
    assertThat(alone.value("value")).isEqualTo(expected);

    GenericData.Record pair = new GenericData.Record(schema(record("R", "a " + type, "b 'int'")));
    pair.put("a", datum);
    pair.put("b", 5);
    assertThat(scan(written(pair.getSchema(), "null", 100, List.of(pair)), columns("b")).json())
        .containsExactly("{'b':5}");
  }

  @ParameterizedTest
  @FieldSource("io.kubemapreduce.runtime.engine.input.AvroFiles#CODECS")
  void readsEachRecordOnceAtAnySplitSize(String codec) throws IOException {
    List<Long> numbers = LongStream.range(0, 120).map(n -> n * n * n).boxed().toList();
    InputFile file = file(written(schema("'long'"), codec, 32, numbers));
    List<String> places = RowScan.avro(file, file.size(), Columns.ALL, Map.of()).places();

    for (long splitBytes : List.of(1L, 2L, 15L, 16L, 17L, 31L, 50L, 97L, 256L, file.size() - 1)) {
      RowScan scan = RowScan.avro(file, splitBytes, Columns.ALL, Map.of());
      assertThat(scan.rows()).map(row -> row.getLong("value")).isEqualTo(numbers);
      assertThat(scan.places()).isEqualTo(places).doesNotHaveDuplicates();
    }
  }

  @ParameterizedTest
  @FieldSource("io.kubemapreduce.runtime.engine.input.AvroFiles#CODECS")
  void readsBlocksThatOutgrowItsBuffers(String codec) throws IOException {
    List<String> strings = List.of("a".repeat((64 << 10) - 3), "b".repeat(300_000), "c");
    InputFile file = file(written(schema("'string'"), codec, 32, strings));

    assertThat(RowScan.avro(file, 40_000, Columns.ALL, Map.of()).rows())
        .map(row -> row.getString("value"))
        .isEqualTo(strings);
  }

  @Test
  void readsAFileWithNoBlocksOrWithEmptyOnes() throws IOException {
    byte[] header = header("'long'", "null");
    assertThat(scan(header).rows()).isEmpty();
    assertThat(scan(Bytes.concat(header, block(0, encoded()), block(1, encoded(4)))).json())
        .containsExactly("{'value':4}");
  }

  @Test
  void takesEveryCutForDamageExceptOneBetweenBlocks() throws IOException {
    byte[] header = header("'string'", "null");
    byte[] block = block(1, encoded("x".repeat(70)));
    byte[] whole = Bytes.concat(header, block, block);
    for (int length = 0; length < whole.length; length++) {
      if (length != header.length && length != header.length + block.length) {
        assertDamagedAtAnySplitSize(Arrays.copyOf(whole, length));
      }
    }
  }

  @Test
  void findsADamagedSyncMarkerAtAnySplitSize() throws IOException {
    byte[] block = block(1, encoded(1));
    byte[] whole = Bytes.concat(header("'long'", "null"), block, block, block);
    for (int fromEnd = 0; fromEnd <= 3; fromEnd++) {
      for (int back = 1; back <= MARKER.length; back++) {
        byte[] damaged = whole.clone();
        damaged[whole.length - fromEnd * block.length - back] ^= 1;
        assertDamagedAtAnySplitSize(damaged);
      }
    }
  }

  @Test
  void refusesToSplitWhereDataWouldPassForABlock() throws IOException {
    byte[] lookalike = Bytes.concat(MARKER, encoded(1, 2, "x"));
    byte[] bytes = oneBlock("'bytes'", 1, lookalike.length, lookalike);

    assertThat(scan(bytes).only().getBytes("value")).isEqualTo(lookalike);
    assertThatThrownBy(
            () -> RowScan.avro(file(bytes), Bytes.indexOf(bytes, lookalike), Columns.ALL, Map.of()))
        .isExactlyInstanceOf(FatalException.class)
        .hasMessageContaining("cannot be split");
  }

  @Test
  void checksSnappysChecksum() throws IOException {
    byte[] bytes = written(schema("'string'"), "snappy", 100, List.of("unmistakable"));
    bytes[Bytes.indexOf(bytes, "unmistakable".getBytes(UTF_8))] ^= 1;
    assertDamaged(bytes, "its checksum is wrong");
  }

  @Test
  void readsOnlyTheWantedFieldsWithTheirNesting() throws IOException {
    String inner = record("In", "x 'string'", "y 'long'");
    String tags = "{'type':'map','values':'string'}";
    byte[] bytes =
        oneBlock(
            record("R", "a ['null'," + inner + "]", "b 'In'", "tags " + tags),
            1,
            encoded(1, "ax", 1, "bx", 2, -1, 4, "k", "v", 0));

    assertThat(scan(bytes, columns("a.y", "b", "b.x", "absent")).json())
        .containsExactly("{'a':{'y':1},'b':{'x':'bx','y':2}}");
    assertThat(scan(bytes, columns("tags.k")).json()).containsExactly("{'tags':{'k':'v'}}");
    assertThat(scan(bytes).schema())
        .containsExactly("a", "a.x", "a.y", "b", "b.x", "b.y", "tags", "tags.*");
  }

  @Test
  void givesAScriptItsColumns() throws IOException {
    InputFile file = file(oneBlock(LIST, 2, chain(1), chain(3)));
    Map<String, Object> spec = Map.of("format", "avro", "columns", List.of("next.next.n", "n"));

    assertThat(InputFixture.lines(InputFixture.spec(spec), 10, file))
        .containsExactly("\t7", "7\t7");
  }

  @Test
  void readsARecursiveSchemaToTheLimitOfNesting() throws IOException {
    RowScan scan = scan(oneBlock(LIST, 3, chain(100), chain(101), chain(2)));

    assertThat(scan.json()).hasSize(2).endsWith("{'n':7,'next':{'n':7,'next':null}}");
    assertThat(scan.faults()).containsExactly("is nested deeper than 100 levels");
    assertThat(scan.schema()).containsExactly("n", "next", "next.*");
    assertThat(scan(oneBlock(LIST, 1, chain(500)), columns("next.n")).json())
        .containsExactly("{'next':{'n':7}}");
    assertPastLimit(oneBlock(LIST, 1, chain(100_000)), "deeper than 1000 levels");
    assertPastLimit(oneBlock(record("R", "r 'R'"), 1, 0), "deeper than 1000 levels");
  }

  @Test
  void goesOnAfterABadRecord() throws IOException {
    InputFile strings = file(oneBlock("'string'", 3, "a", "b".repeat(100), "c"));
    RowScan scan = RowScan.avro(strings, 1000, Columns.ALL, Map.of("maxRecordBytes", 100));
    assertThat(scan.json()).containsExactly("{'value':'a'}", "{'value':'c'}");
    assertThat(scan.faults()).singleElement().asString().startsWith("is larger than 100 bytes");

    assertBadThenGood(logical("int", "time-millis"), encoded(86_400_000, 0), "not within a day");
    assertBadThenGood("{'type':'array','items':'null'}", encoded(1L << 60, 0, 0), "values");
    assertBadThenGood(
        logical("bytes", "big-decimal"),
        encoded(7, "1", Integer.MAX_VALUE, 3, "1", 0),
        "more than 1000 digits");
  }

  @Test
  void refusesSizesAndCountsThatTheBytesCannotHold() throws IOException {
    byte[] header = header("'long'", "null");
    assertDamaged("not Avro".getBytes(UTF_8), "is not an Avro file");
    assertDamaged(encoded("Obj\1".getBytes(UTF_8), 1, 1L << 40), "header does not fit");
    assertDamaged(header("{'type':'nothing'}", "null"), "schema is not valid");
    assertDamaged(header("{'type':'enum','name':'E','symbols':[1]}", "null"), "not a string");
    assertDamaged(encoded(header, 1, Integer.MAX_VALUE - 20, MARKER), "past the end of the file");
    assertDamaged(oneBlock("'long'", 1L << 60, 1), "more records than it has bytes");
    assertDamaged(oneBlock("'long'", 1, 1, 2), "bytes after its last record");
    assertDamaged(oneBlock("'string'", 1, Integer.MAX_VALUE - 20), "past the block's end");
    assertDamaged(oneBlock("'bytes'", 1, -1), "negative length");
    assertDamaged(oneBlock("'int'", 1, 1L << 31), "more than 32 bits");
    assertDamaged(oneBlock("'boolean'", 1, 1), "neither 0 nor 1");
    assertDamaged(oneBlock("['null','long']", 1, 2), "the index 2");
    assertDamaged(oneBlock("{'type':'array','items':'int'}", 1, 1L << 30), "past the block's end");
    assertDamaged(oneBlock("{'type':'fixed','name':'F','size':2000000000}", 1, 0), "block's end");
    byte[] snappy = {-1, -1, -1, -1, 7, 0, 0, 0, 0};
    assertDamaged(encoded(header("'long'", "snappy"), block(1, snappy)), "size is impossible");
  }

  @Test
  void doesNotTakeASoundFilePastALimitForDamage() throws IOException {
    assertPastLimit(header("'long'", "lz77"), "the Avro codec \"lz77\"");
    assertPastLimit(header(" ".repeat(4 << 20) + "'long'", "null"), "header");
    assertPastLimit(oneBlock("'null'", 1L << 60), "values");
    for (int depth : List.of(100, 5000)) {
      String arrays = "{'type':'array','items':".repeat(depth) + "'int'" + "}".repeat(depth);
      assertPastLimit(header(arrays, "null"), "nested deeper than the limit of 100");
    }
    List<String> types = IntStream.range(0, 4000).mapToObj(n -> record("R" + n)).toList();
    assertPastLimit(header(types.toString(), "null"), "record types times");

    byte[] bomb =
        encoded(header("'long'", "zstandard"), block(1, Zstd.compress(new byte[65 << 20])));
    assertThatThrownBy(
            () -> RowScan.avro(file(bomb), 1 << 20, Columns.ALL, Map.of("maxRecordBytes", 9)))
        .isExactlyInstanceOf(FatalException.class)
        .hasMessageContaining("is larger than");
  }

  @Test
  void boundsTypesThatDoubleAtEachLevel() throws IOException {
    String doubling = record("R0");
    for (int level = 1; level < 60; level++) {
      doubling = record("R" + level, "a " + doubling, "b 'R" + (level - 1) + "'");
    }
    String schema = record("Top", "huge " + doubling, "n 'long'");

    RowScan scan = scan(oneBlock(schema, 1, 5), columns("n"));
    assertThat(scan.json()).containsExactly("{'n':5}");
    assertThat(Columns.isIn(scan.schema(), "huge.b.b.b")).isTrue();
    assertPastLimit(oneBlock(schema, 10_000, new byte[10_000]), "for each of its bytes");
  }

  @Test
  void loadsNothingThatASchemaNames() throws IOException {
    List<String> asked = new ArrayList<>();
    ClassLoader watching =
        new URLClassLoader(new URL[0]) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            asked.add(name);
            return super.loadClass(name, resolve);
          }
        };
    String schema =
        record(
            "java.io.File",
            "s {'type':'string','java-class':'java.math.BigDecimal'}",
            "m {'type':'map','values':'int','java-key-class':'java.io.File'}");
    byte[] bytes = oneBlock(schema, 1, "1e3", 1, "k", 2, 0);
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(watching);
    try {
      assertThat(scan(bytes).only().values())
          .isEqualTo(List.of(Text.of("1e3"), Map.of(Text.of("k"), 2L)));
      assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(watching);
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
    assertThat(asked).isEmpty();
  }

  @Test
  void readsOnlyTheBlocksThatStartInASample() throws IOException {
    byte[] block = block(1, encoded(1));
    InputFile file = file(Bytes.concat(header("'long'", "null"), block, block, block));
    for (int splitBytes : List.of(5, 1000)) {
      assertThat(
              RowScan.avro(file, splitBytes, Columns.ALL, Map.of("sampleBytes", block.length + 1))
                  .rows())
          .hasSize(2);
    }
  }

  @Test
  void doesNotTakeAChangedFileForDamage() throws IOException {
    InputFile file = file(oneBlock("'long'", 1, 1));
    Files.writeString(directory.resolve("in.avro"), "Obj\1");

    assertThatThrownBy(() -> RowScan.avro(file, 1000, Columns.ALL, Map.of()))
        .isExactlyInstanceOf(FatalException.class)
        .hasMessageContaining("changed");
  }

  private static String logical(String type, String logicalType) {
    return "{'type':'" + type + "','logicalType':'" + logicalType + "'}";
  }

  private static byte[] chain(int nodes) throws IOException {
    return Bytes.concat(
        new String(encoded(7, 1), UTF_8).repeat(nodes - 1).getBytes(UTF_8), encoded(7, 0));
  }

  private void assertBadThenGood(String schema, byte[] data, String fault) throws IOException {
    RowScan scan = scan(oneBlock(schema, 2, data));
    assertThat(scan.faults()).singleElement().asString().contains(fault);
    assertThat(scan.places()).singleElement().asString().startsWith("row 2 of the block at byte");
  }

  private void assertDamagedAtAnySplitSize(byte[] bytes) throws IOException {
    InputFile file = file(bytes);
    for (int splitBytes : List.of(1, 7, 19, 1000)) {
      assertThatThrownBy(() -> RowScan.avro(file, splitBytes, Columns.ALL, Map.of()))
          .isInstanceOf(DamagedFileException.class);
    }
  }

  private void assertDamaged(byte[] bytes, String words) {
    assertThatThrownBy(() -> scan(bytes))
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContainingAll("in.avro", words);
  }

  private void assertPastLimit(byte[] bytes, String words) {
    assertThatThrownBy(() -> scan(bytes))
        .isExactlyInstanceOf(FatalException.class)
        .hasMessageContainingAll("in.avro", words);
  }

  private RowScan scan(byte[] bytes) throws IOException {
    return scan(bytes, Columns.ALL);
  }

  private RowScan scan(byte[] bytes, Columns wanted) throws IOException {
    return RowScan.avro(file(bytes), Long.MAX_VALUE, wanted, Map.of());
  }

  private InputFile file(byte[] bytes) throws IOException {
    return new InputFixture(directory).write("in.avro", bytes);
  }
}
