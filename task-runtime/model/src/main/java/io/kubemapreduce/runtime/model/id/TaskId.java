package io.kubemapreduce.runtime.model.id;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Strings;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of a stage's tasks, written {@code map-00003}. It is numbered as its split or its partition.
 */
public record TaskId(StageId stage, int index) {
  private static final Pattern FORM = Pattern.compile("(\\w+)-(\\d{1,9})");

  public TaskId {
    checkArgument(index >= 0, "bad task: %s %s", stage, index);
  }

  /** Returns a task of a job's first map stage. */
  public static TaskId map(int index) {
    return StageId.MAP.task(index);
  }

  /** Returns a task of a job's first reduce stage. */
  public static TaskId reduce(int index) {
    return StageId.REDUCE.task(index);
  }

  /** Reads what {@link #toString} writes. */
  public static TaskId parse(String text) {
    Matcher parts = FORM.matcher(text);
    checkArgument(parts.matches(), "bad task: %s", text);
    return StageId.parse(parts.group(1)).task(Integer.parseInt(parts.group(2)));
  }

  public Role role() {
    return stage.role();
  }

  public boolean isMap() {
    return role() == Role.MAP;
  }

  @Override
  public String toString() {
    return stage + "-" + number();
  }

  /** Returns the name of its part file, in a step with one input, such as {@code part-r-00003}. */
  public String partName() {
    return (isMap() ? "part-m-" : "part-r-") + number();
  }

  /** Returns the index as names have it. */
  public String number() {
    return Strings.padStart(Integer.toString(index), 5, '0');
  }
}
