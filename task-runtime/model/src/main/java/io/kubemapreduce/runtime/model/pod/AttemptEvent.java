package io.kubemapreduce.runtime.model.pod;

import io.kubemapreduce.runtime.model.id.AttemptId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The start or end of an attempt in a pod's log, written {@code [kmr map-00003.1.2 STARTED]}. The
 * job's program writes to the same log, so this is a form that it has no reason to print.
 */
public record AttemptEvent(AttemptId attempt, AttemptEvent.Kind kind) {
  private static final Pattern FORM = Pattern.compile("\\[kmr (\\S+) ([A-Z]+)]");

  /** What became of the attempt. */
  public enum Kind {
    STARTED,
    SUCCEEDED,
    FAILED,
    /** Its coordinator no longer wanted it. */
    STOPPED,
    /** Its failure has failed the job. Only a coordinator logs this. */
    FATAL
  }

  /** Finds it anywhere in the line, since it may follow a program's unfinished one. */
  public static Optional<AttemptEvent> in(String line) {
    Matcher parts = FORM.matcher(line);
    try {
      return parts.find()
          ? Optional.of(
              new AttemptEvent(AttemptId.parse(parts.group(1)), Kind.valueOf(parts.group(2))))
          : Optional.empty();
    } catch (IllegalArgumentException notAnEvent) {
      return Optional.empty();
    }
  }

  @Override
  public String toString() {
    return "[kmr " + attempt + " " + kind + "]";
  }
}
