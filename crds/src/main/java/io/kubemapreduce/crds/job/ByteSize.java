package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.fabric8.kubernetes.api.model.Quantity;

/** A number of bytes, written as a Kubernetes quantity such as {@code 64Mi}. */
public record ByteSize(@JsonValue String quantity) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public ByteSize {}

  public long bytes() {
    return new Quantity(quantity).getNumericalAmount().longValue();
  }
}
