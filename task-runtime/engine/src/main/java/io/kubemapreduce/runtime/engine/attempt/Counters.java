package io.kubemapreduce.runtime.engine.attempt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Counter;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.counter.HeavyKeys;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.io.InterruptedIOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The counters of one attempt. */
@SuppressWarnings(
    "EnumOrdinal") // The engine's are added to for each record, so they live in an array.
public final class Counters {
  private static final int MAX_NAME_LENGTH = 128;
  private static final int MAX_STATUS_LENGTH = 200;

  /** More than {@link HeavyKeys} keeps. */
  private static final int DECODED_KEY_BYTES = 1024;

  /**
   * A heartbeat may see an older value, which does no harm, and an atomic array costs each record.
   */
  private final long[] engine = new long[EngineCounter.values().length];

  private final Map<UserCounter, AtomicLong> users = new ConcurrentHashMap<>();
  private final AtomicLong progressTicks = new AtomicLong();
  private final HeavyKeys heavyKeys = new HeavyKeys();
  private volatile @Nullable String status;
  private long groupRecords;

  private record UserCounter(String group, String name) {
    @Override
    public String toString() {
      return group + "." + name;
    }
  }

  /** Adds to a counter. Only one thread at a time writes each, so this takes no lock. */
  public void add(EngineCounter counter, long amount) {
    engine[counter.ordinal()] += amount;
  }

  public long get(EngineCounter counter) {
    return engine[counter.ordinal()];
  }

  /** Counts a record of a reducer's input, as one of the present key's. */
  public void addReduceRecord() {
    add(EngineCounter.REDUCE_INPUT_RECORDS, 1);
    groupRecords++;
  }

  /** Counts the present key, if it has had a record. */
  public void endGroup(Supplier<String> key) {
    long records = endGroup();
    if (records > 0 && heavyKeys.wants(records)) {
      heavyKeys.add(key.get(), records);
    }
  }

  /** Does the same for a key that is text. */
  public void endGroup(ByteSink key) {
    long records = endGroup();
    if (records > 0 && heavyKeys.wants(records)) {
      heavyKeys.add(
          new String(key.array(), 0, Math.min(key.length(), DECODED_KEY_BYTES), UTF_8), records);
    }
  }

  private long endGroup() {
    long records = groupRecords;
    groupRecords = 0;
    add(EngineCounter.REDUCE_INPUT_GROUPS, Math.min(1, records));
    return records;
  }

  public List<HeavyKeys.Key> heavyKeys() {
    return heavyKeys.list();
  }

  /** Returns a counter of the user's, which any thread may add to. */
  public Counter user(String group, String name) {
    UserCounter counter = new UserCounter(group, name);
    AtomicLong sum = users.computeIfAbsent(counter, this::newUserCounter);
    String shown = counter.toString();
    return amount -> CounterValues.add(shown, sum.getAndAdd(amount), amount);
  }

  /** Adds what an earlier attempt has counted. */
  public void addAll(CounterValues values) {
    values.engine().forEach(this::add);
    values
        .user()
        .forEach((group, byName) -> byName.forEach((name, value) -> user(group, name).add(value)));
  }

  /** Notes work that no counter shows, so that the attempt is not taken for hung. */
  public void noteProgress() {
    progressTicks.incrementAndGet();
  }

  /**
   * Does so in work that neither reads nor writes, and thus would not notice an interrupt either.
   */
  public void noteProgressOrStop() throws InterruptedIOException {
    noteProgress();
    if (Thread.currentThread().isInterrupted()) {
      throw Threads.interrupted();
    }
  }

  /** Takes the program's own words on how far it is. */
  public void setStatus(String text) {
    status = Ascii.truncate(text, MAX_STATUS_LENGTH, "...");
    noteProgress();
  }

  public void clearStatus() {
    status = null;
  }

  public @Nullable String status() {
    return status;
  }

  /** Returns a number that changes whenever the attempt gets further. */
  public long progressMark() {
    return LongStream.concat(
            LongStream.of(engine), users.values().stream().mapToLong(AtomicLong::get))
        .reduce(progressTicks.get(), (mark, count) -> 31 * mark + count);
  }

  /** Returns the user's counters, and those of the engine's that are not zero. */
  public CounterValues snapshot() {
    Map<EngineCounter, Long> ours = new EnumMap<>(EngineCounter.class);
    for (EngineCounter counter : EngineCounter.values()) {
      if (get(counter) != 0) {
        ours.put(counter, get(counter));
      }
    }
    Map<String, Map<String, Long>> theirs = new TreeMap<>();
    users.forEach(
        (counter, value) ->
            theirs
                .computeIfAbsent(counter.group(), first -> new TreeMap<>())
                .put(counter.name(), value.get()));
    return new CounterValues(ours, theirs);
  }

  private AtomicLong newUserCounter(UserCounter counter) {
    String name = counter.toString();
    if (name.length() > MAX_NAME_LENGTH) {
      throw new FatalException(
          "The counter %s... has a group and name of more than %d characters."
              .formatted(name.substring(0, MAX_NAME_LENGTH), MAX_NAME_LENGTH));
    }
    if (users.size() >= CounterValues.MAX_USER_COUNTERS) {
      throw CounterValues.tooMany(name);
    }
    return new AtomicLong();
  }
}
