package io.kubemapreduce.runtime.model.json;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks a message's fields as it is made, since one that was read from JSON may lack any. */
public final class Required {
  private Required() {}

  /** Refuses a field that is null, or a list or a map that holds a null. */
  public static void field(String name, @Nullable Object value) {
    checkArgument(value != null, "%s is missing", name);
    Object items = value instanceof Map<?, ?> map ? map.values() : value;
    if (items instanceof Collection<?> all) {
      checkArgument(all.stream().allMatch(Objects::nonNull), "%s holds a null", name);
    }
  }
}
