package io.kubemapreduce.api;

import static java.lang.Integer.signum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class CodecsTest {
  @Property(tries = 300, seed = "1")
  void intsKeepTheirOrder(@ForAll int one, @ForAll int other) {
    assertFaithful(Codecs.INT, Integer::compare, one, other);
  }

  @Property(tries = 300, seed = "1")
  void longsKeepTheirOrder(@ForAll long one, @ForAll long other) {
    assertFaithful(Codecs.LONG, Long::compare, one, other);
  }

  @Property(tries = 300, seed = "1")
  void listsAreOrderedByEachElementWithAPrefixFirst(
      @ForAll("lists") List<String> one, @ForAll("lists") List<String> other) {
    Comparator<List<String>> order =
        Comparator.comparing(list -> list.toArray(String[]::new), Arrays::compare);

    assertFaithful(Codecs.list(Codecs.STRING), order, one, other);
    assertFaithful(Codecs.descending(Codecs.list(Codecs.STRING)), order.reversed(), one, other);
  }

  @Provide
  Arbitrary<List<String>> lists() {
    return Arbitraries.of("", "\0", "\1", "a", "a\0").list().ofMaxSize(3);
  }

  @Test
  void signaturesTellCodecsApart() {
    record Size(int width, int height) {}
    record Turned(int height, int width) {}

    assertThat(
            List.<Codec<?>>of(
                Codecs.TEXT,
                Codecs.STRING,
                Codecs.BYTES,
                Codecs.INT,
                Codecs.LONG,
                Codecs.FLOAT,
                Codecs.DOUBLE,
                Codecs.BOOLEAN,
                Codecs.NOTHING,
                Codecs.descending(Codecs.INT),
                Codecs.descending(Codecs.LONG),
                Codecs.list(Codecs.INT),
                Codecs.list(Codecs.list(Codecs.INT)),
                Codecs.convert(Codecs.INT, number -> -number, number -> -number),
                Codecs.record(Size.class),
                Codecs.record(Size.class, Codecs.INT, Codecs.descending(Codecs.INT)),
                Codecs.record(Turned.class)))
        .map(Codec::signature)
        .doesNotHaveDuplicates()
        .contains("record(width INT, height descending(INT))");
  }

  @Property(tries = 300, seed = "1")
  void doublesKeepTheirOrder(@ForAll("doubles") double one, @ForAll("doubles") double other) {
    assertFaithful(Codecs.DOUBLE, Double::compare, one, other);
  }

  @Property(tries = 300, seed = "1")
  void bytesAndTextAreInUnsignedOrder(@ForAll("bytes") byte[] one, @ForAll("bytes") byte[] other) {
    assertFaithful(Codecs.BYTES, Arrays::compareUnsigned, one, other);
    assertFaithful(Codecs.TEXT, Text::compareTo, Text.copyOf(one), Text.copyOf(other));
  }

  @Property(tries = 300, seed = "1")
  void stringsAreInTheOrderOfTheirCodePoints(
      @ForAll("strings") String one, @ForAll("strings") String other) {
    Comparator<String> byCodePoints =
        Comparator.comparing(string -> string.codePoints().toArray(), Arrays::compare);

    assertFaithful(Codecs.STRING, byCodePoints, one, other);
  }

  @Property(tries = 300, seed = "1")
  void theFirstFieldOfAKeyDecidesWhateverFollows(
      @ForAll("bytes") byte[] one, @ForAll("bytes") byte[] other) {
    Assume.that(!Arrays.equals(one, other));
    byte[] oneThenGreatest =
        encode(
            out -> {
              Codecs.BYTES.write(one, out);
              Codecs.INT.writeLast(Integer.MAX_VALUE, out);
            });
    byte[] otherThenLeast =
        encode(
            out -> {
              Codecs.BYTES.write(other, out);
              Codecs.INT.writeLast(Integer.MIN_VALUE, out);
            });

    assertThat(signum(Arrays.compareUnsigned(oneThenGreatest, otherThenLeast)))
        .isEqualTo(signum(Arrays.compareUnsigned(one, other)));
  }

  @Property(tries = 300, seed = "1")
  void floatsKeepTheirOrder(@ForAll("doubles") double one, @ForAll float other) {
    assertFaithful(Codecs.FLOAT, Float::compare, (float) one, other);
  }

  @Property
  void falseComesFirst(@ForAll boolean one, @ForAll boolean other) {
    assertFaithful(Codecs.BOOLEAN, Boolean::compare, one, other);
  }

  @Property(tries = 300, seed = "1")
  void descendingReversesAnOrder(
      @ForAll("bytes") byte[] one, @ForAll("bytes") byte[] other, @ForAll long number) {
    Codec<byte[]> descending = Codecs.descending(Codecs.BYTES);
    assertFaithful(descending, (a, b) -> Arrays.compareUnsigned(b, a), one, other);
    assertFaithful(Codecs.descending(descending), Arrays::compareUnsigned, one, other);
    assertFaithful(Codecs.descending(Codecs.LONG), Comparator.reverseOrder(), number, 0L);
  }

  record Name(Text text, boolean flag) {}

  record Key(Name name, int number) {}

  @Property(tries = 1000, seed = "1")
  void recordsGoByEachComponentInTurn(@ForAll("keys") Key one, @ForAll("keys") Key other) {
    Comparator<Key> byName =
        Comparator.comparing(Key::name, Comparator.comparing(Name::text).thenComparing(Name::flag));
    assertFaithful(Codecs.record(Key.class), byName.thenComparing(Key::number), one, other);
    assertFaithful(
        Codecs.record(Key.class, Codecs.descending(Codecs.record(Name.class)), Codecs.INT),
        byName.reversed().thenComparing(Key::number),
        one,
        other);
  }

  @Provide
  Arbitrary<Key> keys() {
    return Combinators.combine(bytes(), Arbitraries.of(false, true), Arbitraries.integers())
        .as((bytes, flag, number) -> new Key(new Name(Text.copyOf(bytes), flag), number));
  }

  @Test
  void aTextKeyIsItsOwnBytes() {
    assertThat(encode(out -> Codecs.STRING.writeLast("a\0b", out))).containsExactly('a', 0, 'b');
  }

  @Test
  void nothingTakesNoBytes() {
    assertThat(encode(out -> Codecs.NOTHING.write(Nothing.NOTHING, out))).isEmpty();
    assertThat(Codecs.NOTHING.read(new ByteSource())).isEqualTo(Nothing.NOTHING);
  }

  @Test
  void aValueMayBeFarLargerThanTheSink() {
    assertFaithful(Codecs.STRING, String::compareTo, "a".repeat(10_000), "a".repeat(10_001));
  }

  @Test
  void aCodecCannotReadIntoTheNextRecord() {
    ByteSource sevenOfMany = new ByteSource().reset(new byte[32], 4, 7);

    assertThatIllegalStateException()
        .isThrownBy(() -> Codecs.LONG.read(sevenOfMany))
        .withMessage("a codec read more bytes than it wrote");
  }

  @Provide
  Arbitrary<Double> doubles() {
    return Arbitraries.oneOf(
        Arbitraries.longs().map(Double::longBitsToDouble),
        Arbitraries.of(
            Double.NEGATIVE_INFINITY,
            -1.5,
            -0.0,
            0.0,
            Double.MIN_VALUE,
            1.5,
            Double.POSITIVE_INFINITY,
            Double.NaN));
  }

  /** Few and short, so that prefixes are common, of the bytes that escapes and signs affect. */
  @Provide
  Arbitrary<byte[]> bytes() {
    return Arbitraries.of(0, 1, 0x7F, 0x80, 0xFF)
        .map(Integer::byteValue)
        .array(byte[].class)
        .ofMaxSize(4);
  }

  /** The last two are in one order as UTF-16 and in the other as code points. */
  @Provide
  Arbitrary<String> strings() {
    return Arbitraries.of("\0", "a", "é", "ｚ", "😀")
        .list()
        .ofMaxSize(4)
        .map(pieces -> String.join("", pieces));
  }

  /** Checks that both forms of a codec read back what they wrote, and sort as the values do. */
  private static <T> void assertFaithful(Codec<T> codec, Comparator<T> order, T one, T other) {
    byte[] both =
        encode(
            out -> {
              codec.write(one, out);
              codec.writeLast(other, out);
            });
    ByteSource in = new ByteSource().reset(both, 0, both.length);
    assertThat(codec.read(in)).isEqualTo(one);
    assertThat(codec.readLast(in)).isEqualTo(other);
    assertThat(in.remaining()).isZero();

    int expected = signum(order.compare(one, other));
    assertThat(byteOrder(codec::write, one, other)).isEqualTo(expected);
    assertThat(byteOrder(codec::writeLast, one, other)).isEqualTo(expected);
  }

  private static <T> int byteOrder(BiConsumer<T, ByteSink> form, T one, T other) {
    return signum(
        Arrays.compareUnsigned(
            encode(out -> form.accept(one, out)), encode(out -> form.accept(other, out))));
  }

  private static byte[] encode(Consumer<ByteSink> writer) {
    ByteSink out = new ByteSink();
    writer.accept(out);
    return Arrays.copyOf(out.array(), out.length());
  }
}
