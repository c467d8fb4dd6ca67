package io.kubemapreduce.runtime.model.plan;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.id.JobId;
import java.util.List;

/**
 * A folder whose files appear in one commit.
 *
 * @param writer whom {@code _SUCCESS} names
 * @param inputs the paths that the files must stay out of, or the job's next run would read them
 */
public record Destination(
    Location folder, JobId writer, List<Location> inputs, Destination.Mode mode) {
  /** What the folder may hold beforehand. */
  public enum Mode {
    /** Nothing. */
    CREATE,
    /** Hidden files. A driver may put some there, as TeraSort does. */
    CREATE_BESIDE_HIDDEN,
    /** An earlier result, which the commit deletes, and hidden files. */
    REPLACE
  }

  public boolean replaces() {
    return mode == Mode.REPLACE;
  }

  Destination in(Location other) {
    return new Destination(other, writer, inputs, Mode.CREATE);
  }
}
