package io.kubemapreduce.runtime.model.file;

import io.kubemapreduce.runtime.model.failure.FatalException;
import org.jspecify.annotations.Nullable;

/**
 * One record cannot be read, and those after it can. It fails the job, unless {@code
 * spec.input.skip} allows for it.
 */
public final class BadRecordException extends FatalException {
  /** How much of a record is worth keeping. */
  public static final int MAX_CONTENT_LENGTH = 64 << 10;

  private static final long serialVersionUID = 1;

  private final transient Location file;
  private final String place;
  private final String fault;
  private final @Nullable String content;

  /**
   * Describes the record.
   *
   * @param place such as "byte 120"
   * @param fault what follows "The record", such as "is not JSON"
   * @param content as much of it as is at hand
   */
  public BadRecordException(Location file, String place, String fault, @Nullable String content) {
    super("The record at %s of %s %s.".formatted(place, file, fault));
    this.file = file;
    this.place = place;
    this.fault = fault;
    this.content = content;
  }

  public Location file() {
    return file;
  }

  public String place() {
    return place;
  }

  public String fault() {
    return fault;
  }

  public @Nullable String content() {
    return content;
  }
}
