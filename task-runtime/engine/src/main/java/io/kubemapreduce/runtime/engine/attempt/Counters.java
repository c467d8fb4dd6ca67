package io.kubemapreduce.runtime.engine.attempt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.math.LongMath;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Counter;
import io.kubemapreduce.api.CounterNames;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.counter.HeavyKeys;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The counters of one attempt. */
@SuppressWarnings(
    "EnumOrdinal") // The engine's are added to for each record, so they live in an array.
public final class Counters {
  /** Counters go into the job's status, which must stay small. */
  public static final int MAX_USER_COUNTERS = 120;

  /** Starts the name of a Hadoop counter, whose group and name may both have dots. */
  public static final String NAME_MARK = "\t";

  private static final int MAX_NAME_LENGTH = 128;
  private static final int MAX_STATUS_LENGTH = 200;

  /** More than {@link HeavyKeys} keeps. */
  private static final int DECODED_KEY_BYTES = 1024;

  private final AtomicLongArray engine = new AtomicLongArray(EngineCounter.values().length);
  private final Map<String, AtomicLong> users = new ConcurrentHashMap<>();
  private final AtomicLong signsOfLife = new AtomicLong();
  private final HeavyKeys heavyKeys = new HeavyKeys();
  private volatile @Nullable String status;
  private long groupRecords;

  /** Adds to a counter. Only one thread at a time writes each, so this takes no lock. */
  public void add(EngineCounter counter, long amount) {
    engine.setOpaque(counter.ordinal(), engine.getPlain(counter.ordinal()) + amount);
  }

  public long get(EngineCounter counter) {
    return engine.get(counter.ordinal());
  }

  /** Counts a record of a reducer's input, as one of the present key's. */
  public void addReduceRecord() {
    add(EngineCounter.REDUCE_INPUT_RECORDS, 1);
    groupRecords++;
  }

  /** Counts the present key, if it has had a record. */
  public void endGroup(Supplier<String> key) {
    long records = groupRecords;
    groupRecords = 0;
    if (records == 0) {
      return;
    }
    add(EngineCounter.REDUCE_INPUT_GROUPS, 1);
    if (heavyKeys.wants(records)) {
      heavyKeys.add(key.get(), records);
    }
  }

  /** Does the same for a key that is text. */
  public void endGroup(ByteSink key) {
    endGroup(() -> new String(key.array(), 0, Math.min(key.length(), DECODED_KEY_BYTES), UTF_8));
  }

  public List<HeavyKeys.Key> heavyKeys() {
    return heavyKeys.list();
  }

  /** Returns a counter of the user's, which any thread may add to. */
  public Counter user(String group, String name) {
    String key = CounterNames.key(group, name);
    AtomicLong sum = users.computeIfAbsent(key, this::newUserCounter);
    return amount -> {
      if (overflows(sum.getAndAdd(amount), amount)) {
        throw new FatalException(tooLarge(key));
      }
    };
  }

  /** Notes work that no counter shows, so that the attempt is not taken for hung. */
  public void showLife() {
    signsOfLife.incrementAndGet();
  }

  /** Takes the program's own words on how far it is. */
  public void setStatus(String text) {
    status = Ascii.truncate(text, MAX_STATUS_LENGTH, "...");
    showLife();
  }

  public void clearStatus() {
    status = null;
  }

  public @Nullable String status() {
    return status;
  }

  /** Returns a number that changes whenever the attempt gets further. */
  public long progressMark() {
    return snapshot().values().stream().reduce(signsOfLife.get(), (mark, n) -> 31 * mark + n);
  }

  /** Returns the user's counters by {@link CounterNames#key}, and the engine that are not zero. */
  public Map<String, Long> snapshot() {
    Map<String, Long> values = new TreeMap<>();
    for (EngineCounter counter : EngineCounter.values()) {
      if (get(counter) != 0) {
        values.put(counter.name(), get(counter));
      }
    }
    users.forEach((name, value) -> values.put(name, value.get()));
    return values;
  }

  /** Whether a name in a snapshot is that of a user's counter. */
  public static boolean isUsers(String name) {
    return name.contains(".");
  }

  /** Says why the counter with this key is one too many. */
  public static String tooMany(String key) {
    return "A job may have "
        + MAX_USER_COUNTERS
        + " counters of its own, and "
        + CounterNames.plain(key)
        + " is one more.";
  }

  public static boolean overflows(long sum, long amount) {
    return LongMath.saturatedAdd(sum, amount) != sum + amount;
  }

  /** Says that the counter with this key has overflowed. */
  public static String tooLarge(String key) {
    return "The counter " + CounterNames.plain(key) + " does not fit in 64 bits.";
  }

  private AtomicLong newUserCounter(String key) {
    String name = CounterNames.plain(key);
    if (name.length() > MAX_NAME_LENGTH) {
      throw new FatalException(
          "The counter %s... has a group and name of more than %d characters."
              .formatted(name.substring(0, MAX_NAME_LENGTH), MAX_NAME_LENGTH));
    }
    if (users.size() >= MAX_USER_COUNTERS) {
      throw new FatalException(tooMany(key));
    }
    return new AtomicLong();
  }
}
