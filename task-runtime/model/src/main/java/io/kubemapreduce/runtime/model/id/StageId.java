package io.kubemapreduce.runtime.model.id;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names a stage by the pods that run it: {@code map}, {@code reduce}, {@code map2} and so on, and
 * in a loop's seventh round {@code reduce2r7}. Map pods run the stages that read splits, and reduce
 * pods those that read other stages.
 *
 * @param number counts the job's stages of that role, from 1
 * @param round 0 outside a loop
 */
public record StageId(Role role, int number, int round) {
  public static final StageId MAP = new StageId(Role.MAP, 1);
  public static final StageId REDUCE = new StageId(Role.REDUCE, 1);

  private static final Pattern FORM =
      Pattern.compile("(map|reduce)(?:([2-9]|[1-9]\\d{1,8})?|([1-9]\\d{0,8})r([1-9]\\d{0,8}))");

  public StageId {
    checkArgument(
        (role == Role.MAP || role == Role.REDUCE) && number > 0 && round >= 0,
        "bad stage: %s %s",
        role,
        number);
  }

  public StageId(Role role, int number) {
    this(role, number, 0);
  }

  /** Reads what {@link #toString} writes. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static StageId parse(String text) {
    Matcher parts = FORM.matcher(text);
    checkArgument(parts.matches(), "bad stage: %s", text);
    Role role = parts.group(1).equals("map") ? Role.MAP : Role.REDUCE;
    return parts.group(3) != null
        ? new StageId(role, Integer.parseInt(parts.group(3)), Integer.parseInt(parts.group(4)))
        : new StageId(role, parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2)));
  }

  public StageId inRound(int other) {
    return new StageId(role, number, other);
  }

  public TaskId task(int index) {
    return new TaskId(this, index);
  }

  @JsonValue
  @Override
  public String toString() {
    if (round > 0) {
      return role.label() + number + "r" + round;
    }
    return number == 1 ? role.label() : role.label() + number;
  }
}
