package io.kubemapreduce.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * The sign, the place of the first digit, and the digits. A negative number has the last two with
 * each bit flipped.
 */
record DecimalCodec() implements Codec<BigDecimal> {
  @Override
  public void write(BigDecimal number, ByteSink out) {
    out.writeByte(number.signum() + 1);
    int flip = number.signum() < 0 ? -1 : 0;
    out.writeLong(((long) number.precision() - number.scale()) ^ Long.MIN_VALUE ^ flip);
    for (byte digit : number.unscaledValue().abs().toString().getBytes(UTF_8)) {
      out.writeByte(digit ^ flip);
    }
    out.writeByte(flip);
  }

  @Override
  public BigDecimal read(ByteSource in) {
    int flip = in.readByte() == 0 ? -1 : 0;
    long place = in.readLong() ^ Long.MIN_VALUE ^ flip;
    StringBuilder digits = new StringBuilder();
    for (int digit; (digit = in.readByte() ^ flip) != 0; ) {
      digits.append((char) digit);
    }
    BigDecimal size =
        new BigDecimal(new BigInteger(digits.toString()), (int) (digits.length() - place));
    return flip == 0 ? size : size.negate();
  }

  @Override
  public String signature() {
    return "DECIMAL";
  }
}
