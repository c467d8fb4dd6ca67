package io.kubemapreduce.api;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * How the engine and {@link JobDriver} name counters. A job has no need of this.
 *
 * <p>A counter is shown as {@code group.name}, but both parts may have dots. So it is summed under
 * a key, in which a backslash stands before each dot and backslash of the group.
 */
public final class CounterNames {
  private CounterNames() {}

  /** Returns a key that no other group and name have. */
  public static String key(String group, String name) {
    return group.replace("\\", "\\\\").replace(".", "\\.") + "." + name;
  }

  /** Returns the {@code group.name} of a key. */
  public static String plain(String key) {
    if (key.indexOf('\\') < 0) {
      return key;
    }
    StringBuilder plain = new StringBuilder(key);
    for (int i = 0; i < plain.length() && plain.charAt(i) != '.'; i++) {
      if (plain.charAt(i) == '\\') {
        plain.deleteCharAt(i);
      }
    }
    return plain.toString();
  }

  /** Gives counters their plain names. One that could be taken for another keeps its key. */
  public static Map<String, Long> display(Map<String, Long> byKey) {
    Map<String, Integer> claims = new HashMap<>();
    byKey.keySet().forEach(key -> claims.merge(plain(key), 1, Integer::sum));
    Map<String, Long> shown = new TreeMap<>();
    byKey.forEach(
        (key, value) -> {
          String plain = plain(key);
          boolean isTaken = claims.getOrDefault(plain, 0) > 1 || byKey.containsKey(plain);
          shown.put(isTaken ? key : plain, value);
        });
    return shown;
  }
}
