package io.kubemapreduce.runtime.sort;

import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The keys from one up to but not including another, each in hexadecimal.
 *
 * @param to null if there is no upper end
 */
public record KeyRange(String from, @Nullable String to) {
  public static final KeyRange ALL = new KeyRange("", null);

  byte[] fromBytes() {
    return HexFormat.of().parseHex(from);
  }

  Optional<byte[]> toBytes() {
    return Optional.ofNullable(to).map(HexFormat.of()::parseHex);
  }
}
