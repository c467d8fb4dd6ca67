package io.kubemapreduce.runtime.model.plan;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.id.JobId;
import java.util.List;

/**
 * A folder whose files appear in one commit.
 *
 * @param writer whom {@code _SUCCESS} names
 * @param inputs the paths that the files must stay out of, or the job's next run would read them
 * @param allowsHiddenFiles whether the folder counts as empty in spite of them. A driver may put
 *     some there, as TeraSort does.
 */
public record Destination(
    Location folder, JobId writer, List<Location> inputs, boolean allowsHiddenFiles) {
  Destination in(Location other) {
    return new Destination(other, writer, inputs, allowsHiddenFiles);
  }
}
