package io.kubemapreduce.runtime.model.counter;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The keys with the most records in one reducer's input. */
public final class HeavyKeys {
  private static final int KEPT = 3;
  private static final int MAX_KEY_LENGTH = 60;

  /** A key as text, perhaps cut short, and how many records it has. */
  public record Key(String text, long records) {}

  private final List<Key> heaviest = new ArrayList<>();
  private long threshold;

  /** Whether a key with this many records is worth putting into words for {@link #add}. */
  public boolean wants(long records) {
    return records > threshold;
  }

  public void add(String key, long records) {
    heaviest.add(new Key(Ascii.truncate(key, MAX_KEY_LENGTH, "..."), records));
    heaviest.sort(Comparator.comparingLong(Key::records).reversed());
    if (heaviest.size() > KEPT) {
      heaviest.remove(KEPT);
      threshold = heaviest.get(KEPT - 1).records();
    }
  }

  public List<Key> list() {
    return List.copyOf(heaviest);
  }
}
