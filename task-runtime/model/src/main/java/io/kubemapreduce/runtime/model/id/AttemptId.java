package io.kubemapreduce.runtime.model.id;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.kubemapreduce.runtime.model.json.Required;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One run of a task, written {@code map-00003.1.2}.
 *
 * @param epoch counts the job's coordinators, so that a successor never repeats an id
 * @param number counts the task's attempts under that coordinator
 */
public record AttemptId(TaskId task, int epoch, int number) {
  private static final Pattern FORM =
      Pattern.compile("(map|reduce)-(\\d{1,9})\\.(\\d{1,9})\\.(\\d{1,9})");

  public AttemptId {
    Required.field("task", task);
  }

  /** Reads what {@link #toString} writes. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static AttemptId parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("bad attempt id: " + text);
    }
    Role role = parts.group(1).equals("map") ? Role.MAP : Role.REDUCE;
    return new AttemptId(
        new TaskId(role, Integer.parseInt(parts.group(2))),
        Integer.parseInt(parts.group(3)),
        Integer.parseInt(parts.group(4)));
  }

  @JsonValue
  @Override
  public String toString() {
    return task + "." + epoch + "." + number;
  }
}
