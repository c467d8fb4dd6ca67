package io.kubemapreduce.runtime.model.file;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the commit has to know of a part file, since no task sees the others' records.
 *
 * @param absentColumns the columns that none of its task's records had a member for. One file of
 *     each task that has records says so.
 * @param headerBytes how much of its content, uncompressed, comes before the first row of CSV
 */
public record Part(Part.Kind kind, @Nullable List<String> absentColumns, int headerBytes) {
  public static final Part OWN_FILE = new Part(Kind.OWN, null, 0);

  /** Whether it has records, and where. */
  public enum Kind {
    IN_ROOT,
    IN_FOLDER,
    /**
     * It has no records, and is left out of an output that has folders, or a script's own files.
     */
    EMPTY,
    /** It has no records, and perhaps not their schema. It is left out if any file has them. */
    PLACEHOLDER,
    /** A script has made it by itself, and it may hold anything. */
    OWN
  }
}
