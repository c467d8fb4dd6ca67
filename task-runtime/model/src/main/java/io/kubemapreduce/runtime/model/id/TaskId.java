package io.kubemapreduce.runtime.model.id;

import com.google.common.base.Strings;

/** A map task, numbered as its split, or a reduce task, numbered as its partition. */
public record TaskId(Role role, int index) {
  public TaskId {
    if ((role != Role.MAP && role != Role.REDUCE) || index < 0) {
      throw new IllegalArgumentException("bad task: " + role + " " + index);
    }
  }

  public static TaskId map(int index) {
    return new TaskId(Role.MAP, index);
  }

  public static TaskId reduce(int index) {
    return new TaskId(Role.REDUCE, index);
  }

  public boolean isMap() {
    return role == Role.MAP;
  }

  /** Returns the name of the task's output file, such as {@code part-r-00003}. */
  public String partName() {
    return (isMap() ? "part-m-" : "part-r-") + number();
  }

  @Override
  public String toString() {
    return role.label() + "-" + number();
  }

  private String number() {
    return Strings.padStart(Integer.toString(index), 5, '0');
  }
}
