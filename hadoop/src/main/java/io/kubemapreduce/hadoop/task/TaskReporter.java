package io.kubemapreduce.hadoop.task;

import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.runtime.engine.attempt.Counters;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.counters.FrameworkCounterGroup;
import org.jspecify.annotations.Nullable;

/** Takes a task's counters and status, through either API. */
final class TaskReporter extends StatusReporter implements Reporter {
  private final org.apache.hadoop.mapred.Counters own = new org.apache.hadoop.mapred.Counters();
  private final Counters engine;
  private final Map<String, LongSupplier> followed = new HashMap<>();
  private @Nullable InputSplit split;

  TaskReporter(Counters engine) {
    this.engine = engine;
    for (EngineCounter counter : EngineCounter.values()) {
      followed.put(counter.name(), () -> engine.get(counter));
    }
  }

  /** Takes the source of a count that the engine has only at the task's end. */
  void follow(TaskCounter counter, LongSupplier count) {
    followed.put(counter.name(), count);
  }

  @Override
  public org.apache.hadoop.mapred.Counters.Counter getCounter(Enum<?> name) {
    return withEngines(own.findCounter(name));
  }

  @Override
  public org.apache.hadoop.mapred.Counters.Counter getCounter(String group, String name) {
    return withEngines(own.findCounter(group, name));
  }

  @Override
  public void incrCounter(Enum<?> name, long amount) {
    getCounter(name).increment(amount);
    progress();
  }

  @Override
  public void incrCounter(String group, String name, long amount) {
    getCounter(group, name).increment(amount);
    progress();
  }

  @Override
  public void progress() {
    engine.noteProgress();
  }

  @Override
  public float getProgress() {
    return 0;
  }

  @Override
  public void setStatus(@Nullable String status) {
    engine.setStatus(requireNonNullElse(status, ""));
  }

  @Override
  public InputSplit getInputSplit() {
    if (split == null) {
      throw new UnsupportedOperationException("only a map task has a split");
    }
    return split;
  }

  void setSplit(InputSplit given) {
    split = given;
  }

  /** Lets a program read the counts of its own task, as some do to number their records. */
  private org.apache.hadoop.mapred.Counters.Counter withEngines(
      org.apache.hadoop.mapred.Counters.Counter added) {
    LongSupplier count =
        added.getUnderlyingCounter() instanceof FrameworkCounterGroup.FrameworkCounter
            ? followed.get(added.getName())
            : null;
    if (count == null) {
      return added;
    }
    return new org.apache.hadoop.mapred.Counters.Counter() {
      @Override
      public String getName() {
        return added.getName();
      }

      @Override
      public long getValue() {
        return count.getAsLong() + added.getValue();
      }

      @Override
      public long getCounter() {
        return getValue();
      }

      @Override
      public void setValue(long value) {
        added.setValue(value - count.getAsLong());
      }

      @Override
      public void increment(long amount) {
        added.increment(amount);
      }
    };
  }

  /** Hands the program's own counters to the engine. */
  void finish() {
    for (org.apache.hadoop.mapred.Counters.Group group : own) {
      group.forEach(
          counter -> engine.user(group.getName(), counter.getName()).add(counter.getValue()));
    }
  }
}
