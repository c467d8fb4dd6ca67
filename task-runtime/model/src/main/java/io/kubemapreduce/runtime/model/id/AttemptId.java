package io.kubemapreduce.runtime.model.id;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One run of a task, written {@code map-00003.1.2}.
 *
 * @param epoch counts the job's coordinators, so that a successor never repeats an id
 * @param number counts the task's attempts under that coordinator
 */
public record AttemptId(TaskId task, int epoch, int number) {
  private static final Pattern FORM = Pattern.compile("([\\w-]+)\\.(\\d{1,9})\\.(\\d{1,9})");

  /** Reads what {@link #toString} writes. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static AttemptId parse(String text) {
    Matcher parts = FORM.matcher(text);
    checkArgument(parts.matches(), "bad attempt id: %s", text);
    return new AttemptId(
        TaskId.parse(parts.group(1)),
        Integer.parseInt(parts.group(2)),
        Integer.parseInt(parts.group(3)));
  }

  public StageId stage() {
    return task.stage();
  }

  @JsonValue
  @Override
  public String toString() {
    return task + "." + epoch + "." + number;
  }
}
