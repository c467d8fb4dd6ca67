package io.kubemapreduce.runtime.model.file;

import org.jspecify.annotations.Nullable;

/**
 * A file that is being written, and that nobody sees until it is completed.
 *
 * @param id lets any process complete or abort it
 * @param mayHaveTwins whether it took several tries to begin, of which the others may have begun
 *     uploads too
 * @param stamp what the file will bear in its metadata, where a store has that
 */
public record Upload(Location target, String id, boolean mayHaveTwins, @Nullable String stamp) {

  public Upload(Location target, String id) {
    this(target, id, false, null);
  }
}
