package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** A positive number of bytes, written as a Kubernetes quantity such as {@code 64Mi}. */
public record ByteSize(@JsonValue String quantity) {
  private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public ByteSize {
    if (!quantity.matches(Rules.BYTE_SIZE)) {
      throw new IllegalArgumentException("the size " + quantity + " " + Rules.BYTE_SIZE_MESSAGE);
    }
  }

  /** YAML takes a size with no suffix and no quotes for a number. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public ByteSize(long bytes) {
    this(Long.toString(bytes));
  }

  /** Returns the size rounded up, and capped at the largest long, as Kubernetes does. */
  public long bytes() {
    BigDecimal exact = new Quantity(quantity).getNumericalAmount();
    return exact.min(LARGEST).setScale(0, RoundingMode.CEILING).longValueExact();
  }
}
