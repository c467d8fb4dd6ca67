package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.kubemapreduce.runtime.model.plan.OutputCompression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a job writes. */
public record OutputSpec(
    @JsonPropertyDescription(
            "The directory for the part files and _SUCCESS: s3://BUCKET/... or"
                + " s3a://BUCKET/.... A local run also takes a plain path. $(NAME) is that parameter.")
        @ValidationRule(
            value = "self.matches(r'" + Rules.BUCKET_TEMPLATE + "(/|$)')",
            message =
                "must be s3://BUCKET/... or s3a://BUCKET/...; a plain path works only with kmr run")
        @Required
        @Size(min = 1, max = 2048)
        String path,
    @JsonPropertyDescription(
            "create (the default) fails the job if the directory holds files, and leaves them untouched. replace puts the result in the place of an earlier job's, in the commit. It deletes only what that job's _SUCCESS lists, and any other visible file fails the job. Hadoop jobs cannot replace.")
        @Nullable OutputMode mode,
    @JsonPropertyDescription(
            "text (tab-separated, the default), csv, spreadsheet (CSV in which no text can be taken for a formula),"
                + " jsonLines, parquet, or the full name of a class that implements io.kubemapreduce.api.RecordWriter.")
        @ValidationRule(
            value = "self.matches(r'" + Rules.OUTPUT_FORMAT + "')",
            message = Rules.OUTPUT_FORMAT_MESSAGE)
        @Size(max = 255)
        @Nullable String format,
    @JsonPropertyDescription(
            "How part files are compressed. Their names then end with .gz or .zst, but Parquet compresses its pages. The default is none, and zstd for parquet.")
        @Nullable OutputCompression compression,
    @JsonPropertyDescription(
            "The names and types of the fields: csv gets a header, jsonLines get keys, and parquet gets a schema. A Java record brings its own.")
        @Size(min = 1, max = 1000)
        @Nullable List<ColumnSpec> columns,
    @JsonPropertyDescription(
            "Columns whose values name the folders, as NAME=VALUE, and are left out of the files.")
        @Size(min = 1, max = 16)
        @Nullable List<@Size(min = 1, max = 255) String> partitionBy) {

  /** Has all the defaults. */
  public static OutputSpec at(String path) {
    return new OutputSpec(path, null, null, null, null, null);
  }

  public boolean replaces() {
    return mode == OutputMode.REPLACE;
  }

  public List<ColumnSpec> columnsOrDefault() {
    return requireNonNullElse(columns, List.of());
  }

  public List<String> partitionByOrDefault() {
    return requireNonNullElse(partitionBy, List.of());
  }

  public String formatOrDefault() {
    return requireNonNullElse(format, "text");
  }

  public OutputCompression compressionOrDefault() {
    return requireNonNullElse(
        compression,
        formatOrDefault().equals("parquet") ? OutputCompression.ZSTD : OutputCompression.NONE);
  }
}
