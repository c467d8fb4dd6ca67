package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.MalformedException.require;

import java.util.Arrays;
import java.util.function.LongSupplier;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the values of a data page. Whatever the encoding, it shows each as its plain bytes,
 * so that its size is known before it is converted.
 */
abstract class Values {
  final ValueType type;
  byte[] bytes;
  int start;
  int length;

  private Values(ValueType type, byte[] bytes) {
    this.type = type;
    this.bytes = bytes;
    length = type.width();
  }

  /** Takes how many values the page has, with its nulls. */
  static Values of(
      Encoding encoding, ValueType type, PageBytes in, int count, @Nullable Dictionary dictionary) {
    Type physical = type.physical();
    require(canHold(encoding, physical), "a page has an encoding that is not for its type");
    return switch (encoding) {
      case PLAIN -> physical == Type.BOOLEAN ? bits(type, in) : new Plain(type, in);
      case PLAIN_DICTIONARY, RLE_DICTIONARY -> {
        if (dictionary == null) {
          throw new MalformedException("a page refers to a dictionary that is not there");
        }
        yield new Indexed(type, new HybridDecoder(in, in.readByte()), dictionary);
      }
      case RLE, BIT_PACKED ->
          new Numbers(type, new HybridDecoder(in.slice(in.readInt()), 1)::getAsInt);
      case DELTA_BINARY_PACKED -> new Numbers(type, new DeltaDecoder(in, count)::next);
      case DELTA_LENGTH_BYTE_ARRAY -> new DeltaLengths(type, in, count);
      case DELTA_BYTE_ARRAY -> new Prefixed(type, in, count);
      case BYTE_STREAM_SPLIT -> new StreamSplit(type, in);
    };
  }

  abstract void next();

  Object value() {
    return type.converter().convert(bytes, start, length);
  }

  private static boolean canHold(Encoding encoding, Type type) {
    return switch (encoding) {
      case PLAIN -> true;
      case PLAIN_DICTIONARY, RLE_DICTIONARY -> type != Type.BOOLEAN;
      case RLE -> type == Type.BOOLEAN;
      case BIT_PACKED -> false;
      case DELTA_BINARY_PACKED -> type == Type.INT32 || type == Type.INT64;
      case DELTA_LENGTH_BYTE_ARRAY -> type == Type.BYTE_ARRAY;
      case DELTA_BYTE_ARRAY -> type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY;
      case BYTE_STREAM_SPLIT -> type != Type.BYTE_ARRAY && type != Type.BOOLEAN;
    };
  }

  private static Values bits(ValueType type, PageBytes in) {
    return new Numbers(
        type,
        new LongSupplier() {
          private int left = 1; // The bits of a byte, below a 1 that marks their end.

          @Override
          public long getAsLong() {
            int bits = left == 1 ? in.readByte() | 0x100 : left;
            left = bits >>> 1;
            return bits & 1;
          }
        });
  }

  private static final class Plain extends Values {
    private final PageBytes in;
    private final boolean hasLengths;

    Plain(ValueType type, PageBytes in) {
      super(type, in.array());
      this.in = in;
      hasLengths = type.hasLengths();
    }

    @Override
    void next() {
      if (hasLengths) {
        length = in.readInt();
      }
      start = in.take(length);
    }
  }

  private static final class Indexed extends Values {
    private final HybridDecoder indexes;
    private final Dictionary dictionary;
    private int index;

    Indexed(ValueType type, HybridDecoder indexes, Dictionary dictionary) {
      super(type, new byte[0]);
      this.indexes = indexes;
      this.dictionary = dictionary;
    }

    @Override
    void next() {
      index = indexes.getAsInt();
      length = dictionary.lengthOf(index);
    }

    @Override
    Object value() {
      return dictionary.value(index);
    }
  }

  private static final class Numbers extends Values {
    private final LongSupplier numbers;

    Numbers(ValueType type, LongSupplier numbers) {
      super(type, new byte[Long.BYTES]);
      this.numbers = numbers;
    }

    @Override
    void next() {
      PageBytes.putLong(bytes, numbers.getAsLong());
    }
  }

  private static final class DeltaLengths extends Values {
    private final DeltaDecoder lengths;
    private final PageBytes in;

    DeltaLengths(ValueType type, PageBytes in, int count) {
      super(type, in.array());
      lengths = DeltaDecoder.split(in, count);
      this.in = in;
    }

    @Override
    void next() {
      length = (int) lengths.next();
      start = in.take(length);
    }
  }

  /** Each value starts with a part of the one before, so none is longer than the page. */
  private static final class Prefixed extends Values {
    private final DeltaDecoder prefixLengths;
    private final DeltaLengths suffixes;

    Prefixed(ValueType type, PageBytes in, int count) {
      super(type, new byte[0]);
      prefixLengths = DeltaDecoder.split(in, count);
      suffixes = new DeltaLengths(type, in, count);
      length = 0;
    }

    @Override
    void next() {
      int prefix = (int) prefixLengths.next();
      require(prefix >= 0 && prefix <= length, "a value shares more than the one before it has");
      suffixes.next();
      length = prefix + suffixes.length;
      require(type.hasLengths() || length == type.width(), "a value is not as long as its type");
      if (length > bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.max(length, length + length / 4));
      }
      System.arraycopy(suffixes.bytes, suffixes.start, bytes, prefix, suffixes.length);
    }
  }

  /** The first bytes of all values come first, then their second bytes, and so on. */
  private static final class StreamSplit extends Values {
    private final PageBytes firstBytes;
    private final int count;

    StreamSplit(ValueType type, PageBytes in) {
      super(type, new byte[Math.min(in.remaining(), Math.max(type.width(), Long.BYTES))]);
      require(in.remaining() % length == 0, "a page ends within a value");
      count = in.remaining() / length;
      firstBytes = in.slice(count);
    }

    @Override
    void next() {
      int first = firstBytes.take(1);
      for (int i = 0; i < length; i++) {
        bytes[i] = firstBytes.array()[first + i * count];
      }
    }
  }
}
