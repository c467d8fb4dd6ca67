package io.kubemapreduce.runtime.model.plan;

import org.jspecify.annotations.Nullable;

/**
 * How files are cut into records. Fields that may be null are those of {@code spec.input} that the
 * user left out.
 *
 * @param alignsColumns whether every CSV file's columns are put in the first one's order, for a
 *     program that never sees a header
 * @param cache whether the nodes keep what is read from S3
 * @param sampleBytes how much of the start of each file is read
 */
public record InputOptions(
    @Nullable String format,
    @Nullable String separator,
    @Nullable Boolean header,
    @Nullable String delimiter,
    @Nullable String encoding,
    @Nullable Long maxRecordBytes,
    boolean alignsColumns,
    boolean cache,
    long sampleBytes) {
  public static final InputOptions DEFAULT =
      new InputOptions(null, null, null, null, null, null, false, false, Long.MAX_VALUE);

  public InputOptions sampling(long bytes) {
    return new InputOptions(
        format,
        separator,
        header,
        delimiter,
        encoding,
        maxRecordBytes,
        alignsColumns,
        cache,
        bytes);
  }
}
