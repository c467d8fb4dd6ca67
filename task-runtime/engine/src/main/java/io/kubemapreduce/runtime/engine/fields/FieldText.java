package io.kubemapreduce.runtime.engine.fields;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.api.Values;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A value of a {@link Row} as one field of a line. */
public final class FieldText {
  /** Between these, a number has no exponent, as in JavaScript. */
  private static final double LEAST_PLAIN = 1e-6;

  private static final double MOST_PLAIN = 1e21;

  private FieldText() {}

  /** Null is empty, binary is its bytes, and a nested value is JSON. */
  public static Text of(@Nullable Object value) {
    if (value instanceof Text text) {
      return text;
    }
    // Java 17 does not always find the shortest digits, and would differ from the pods' Java.
    if (value instanceof Double number) {
      return plain(NumberOutput.toString(number, true), number);
    }
    if (value instanceof Float number) {
      return plain(NumberOutput.toString(number, true), number);
    }
    if (value == null || !(value instanceof Record || Values.isNested(value))) {
      return Values.text(value);
    }
    ByteSink json = new ByteSink();
    JsonValues.write(value, json);
    return Text.copyOf(json.array(), 0, json.length());
  }

  private static Text plain(String digits, double number) {
    double size = Math.abs(number);
    if (digits.indexOf('E') < 0 || size < LEAST_PLAIN || size >= MOST_PLAIN) {
      return Text.of(digits);
    }
    BigDecimal exact = new BigDecimal(digits).stripTrailingZeros();
    return Text.of(exact.setScale(Math.max(1, exact.scale())).toPlainString());
  }
}
