package io.kubemapreduce.runtime.model.shuffle;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The keys from one up to but not including another, each in hexadecimal.
 *
 * @param to null if there is no upper end
 */
public record KeyRange(String from, @Nullable String to) {
  /**
   * Samples and fences are cut to this. No boundary is longer, so a cut fence compares as the whole
   * would.
   */
  public static final int MAX_KEY_BYTES = 1024;

  public static final KeyRange ALL = new KeyRange("", null);

  public KeyRange {
    checkKey(from);
    if (to != null) {
      checkKey(to);
    }
  }

  private static void checkKey(String hex) {
    checkArgument(
        hex.length() % 2 == 0
            && hex.length() <= 2 * MAX_KEY_BYTES
            && hex.chars().allMatch(HexFormat::isHexDigit),
        "a range's key must be at most %s bytes in hexadecimal",
        MAX_KEY_BYTES);
  }

  public byte[] fromBytes() {
    return HexFormat.of().parseHex(from);
  }

  public Optional<byte[]> toBytes() {
    return Optional.ofNullable(to).map(HexFormat.of()::parseHex);
  }
}
