package io.kubemapreduce.hadoop.task;

import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.runtime.task.Counters;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.jspecify.annotations.Nullable;

/** Takes a task's counters and status, through either API. */
final class TaskReporter extends StatusReporter implements Reporter {

  private final org.apache.hadoop.mapred.Counters own = new org.apache.hadoop.mapred.Counters();
  private final Counters engine;
  private @Nullable InputSplit split;

  TaskReporter(Counters engine) {
    this.engine = engine;
  }

  @Override
  public org.apache.hadoop.mapred.Counters.Counter getCounter(Enum<?> name) {
    return own.findCounter(name);
  }

  @Override
  public org.apache.hadoop.mapred.Counters.Counter getCounter(String group, String name) {
    return own.findCounter(group, name);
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
    engine.showLife();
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

  /** Hands the program's own counters to the engine. */
  void finish() {
    for (org.apache.hadoop.mapred.Counters.Group group : own) {
      group.forEach(
          counter ->
              engine
                  .user(group.getName(), Counters.NAME_MARK + counter.getName())
                  .add(counter.getValue()));
    }
  }
}
