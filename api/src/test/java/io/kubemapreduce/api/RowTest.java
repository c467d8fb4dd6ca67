package io.kubemapreduce.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowTest {
  enum Kind {
    CAR,
    BUS
  }

  record Stop(String name, Optional<Stop> next) {}

  record Trip(
      long id,
      Kind kind,
      Optional<BigDecimal> fare,
      LocalDate day,
      List<Integer> seats,
      Map<String, Double> extras,
      Stop first,
      Optional<String> absent) {}

  record Sale(
      String item, Optional<BigDecimal> price, LocalDate day, Instant at, List<Long> tags) {}

  private static Row row(Object... namesAndValues) {
    List<String> names = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      names.add((String) namesAndValues[i]);
      values.add(
          namesAndValues[i + 1] instanceof String text ? Text.of(text) : namesAndValues[i + 1]);
    }
    return new Row(names, values);
  }

  @Test
  void gettersConvertWhereNothingIsLost() {
    Row row =
        row(
            "n",
            new BigDecimal("3.00"),
            "text",
            "-12",
            "at",
            "2020-01-02 03:04:05+01:00",
            "local",
            LocalDateTime.of(2020, 1, 2, 3, 4),
            "yes",
            "True");

    assertThat(row.getLong("n")).isEqualTo(3);
    assertThat(row("d", 0x1p62).getLong("d")).isEqualTo(1L << 62);
    assertThat(row.getInt("text")).isEqualTo(-12);
    assertThat(row.getDouble("text")).isEqualTo(-12.0);
    assertThat(row.getString("n")).isEqualTo("3.00");
    assertThat(row.getBoolean("yes")).isTrue();
    assertThat(row.getTimestamp("at")).isEqualTo("2020-01-02T02:04:05Z");
    assertThat(row.getTimestamp("local")).isEqualTo("2020-01-02T03:04:00Z");
    assertThat(row.get("local")).isEqualTo(Text.of("2020-01-02T03:04:00"));
  }

  @Test
  void gettersRefuseWhatWouldChangeAValue() {
    Row row =
        row(
            "half",
            0.5,
            "big",
            1L << 40,
            "huge",
            new BigDecimal("1e999999999"),
            "none",
            null,
            "list",
            List.of());

    assertThatThrownBy(() -> row.getLong("half"))
        .hasMessage("the column half has \"0.5\", which is no Long");
    assertThatThrownBy(() -> row.getInt("big")).hasMessageContaining("no Integer");
    assertThatThrownBy(() -> row.getLong("huge")).hasMessageContaining("\"1E+999999999\"");
    assertThatThrownBy(() -> row.getLong("none")).hasMessageContaining("none is null");
    assertThatThrownBy(() -> row.getString("list"))
        .hasMessage("the column list has a list, which is no String");
    assertThatThrownBy(() -> row.isNull("hlaf"))
        .hasMessageContaining("[half, big, huge, none, list]");
  }

  @Test
  void aDotGoesIntoANestedFieldUnlessAColumnHasThatName() {
    Row row =
        row("a", row("b", 1L, "c.d", 2L), "a.b", 3L, "map", Map.of(Text.of("k"), 4L), "none", null);

    assertThat(Stream.of("a.b", "a.c.d", "map.k", "none.x").map(row::value))
        .containsExactly(3L, 2L, 4L, null);
    assertThat(Stream.of("a.x", "map.x", "a.b.c", "x")).noneMatch(row::has);
  }

  @Test
  void bindsToARecordClass() {
    Row row =
        row(
            "kind",
            "BUS",
            "id",
            "7",
            "fare",
            "",
            "day",
            "2020-02-29",
            "seats",
            List.of(1L, 2L),
            "extras",
            row("tip", 1L),
            "first",
            row("name", "a", "next", row("name", null)),
            "unused",
            0L);

    assertThat(row.as(Trip.class))
        .isEqualTo(
            new Trip(
                7,
                Kind.BUS,
                Optional.empty(),
                LocalDate.of(2020, 2, 29),
                List.of(1, 2),
                Map.of("tip", 1.0),
                new Stop("a", Optional.of(new Stop(null, Optional.empty()))),
                Optional.empty()));
    assertThatThrownBy(() -> row("nmae", "a").as(Stop.class))
        .hasMessageStartingWith("Stop needs the column name, and there are only [nmae]");
  }

  @Test
  void theDriverBindsItsRows() throws Exception {
    Job job =
        context ->
            Input.parquet(Stop.class)
                .map(
                    Codecs.STRING,
                    Codecs.NOTHING,
                    (number, stop, out) -> out.emit(stop.name(), Nothing.NOTHING));

    JobDriver.Result result =
        new JobDriver(() -> job)
            .header("name")
            .row("b")
            .record(0L, new Stop("a", Optional.empty()))
            .run();

    assertThat(result.output()).extracting(Map.Entry::getKey).containsExactly("a", "b");
  }

  @Test
  void aBoundRecordPassesThroughItsCodec() {
    Sale sale =
        new Sale(
            "a",
            Optional.of(new BigDecimal("-1.50")),
            LocalDate.of(1, 1, 1),
            Instant.ofEpochSecond(-5, 7),
            List.of(1L));
    Codec<Sale> codec = Codecs.record(Sale.class);

    assertThat(decode(codec, encode(codec, sale))).isEqualTo(sale);
  }

  @Test
  void decimalsAreStoredInTheOrderOfTheirValues() {
    Random random = new Random(1);
    List<BigDecimal> numbers =
        Stream.generate(
                () -> BigDecimal.valueOf(random.nextInt(2_001) - 1_000, random.nextInt(9) - 4))
            .limit(5_000)
            .toList();

    List<BigDecimal> sorted =
        numbers.stream()
            .map(number -> encode(Codecs.DECIMAL, number))
            .sorted(Arrays::compareUnsigned)
            .map(bytes -> decode(Codecs.DECIMAL, bytes))
            .toList();

    assertThat(sorted).isSorted();
    assertThat(Set.copyOf(sorted)).isEqualTo(Set.copyOf(numbers));
  }

  private static <T> byte[] encode(Codec<T> codec, T value) {
    ByteSink out = new ByteSink();
    codec.write(value, out);
    return Arrays.copyOf(out.array(), out.length());
  }

  private static <T> T decode(Codec<T> codec, byte[] bytes) {
    return codec.read(new ByteSource().reset(bytes, 0, bytes.length));
  }
}
