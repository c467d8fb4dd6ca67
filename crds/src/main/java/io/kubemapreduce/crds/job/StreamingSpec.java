package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.kubemapreduce.runtime.model.plan.Aggregate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A program made of shell commands. */
@ValidationRule(
    value = "!has(self.aggregate) || !(has(self.reducer) || has(self.combiner))",
    fieldPath = ".aggregate",
    message = Rules.AGGREGATE_ALONE)
@ValidationRule(
    value = "self.?partitionFields.orValue(1) <= self.?keyFields.orValue(1)",
    fieldPath = ".partitionFields",
    message = Rules.WITHIN_KEY)
@ValidationRule(
    value =
        "!has(self.aggregate) || !has(self.sort) || self.sort.all(by, by.field <= self.?keyFields.orValue(1))",
    fieldPath = ".sort",
    message = Rules.AGGREGATE_SORT)
@ValidationRule(
    value = "!has(self.options) || self.?dialect.orValue('unix') == 'hadoop'",
    fieldPath = ".options",
    message = Rules.HADOOP_OPTIONS)
public record StreamingSpec(
    @JsonPropertyDescription(
            "A command that runs once for each file of a split, under bash -o pipefail. It reads"
                + " lines, and prints lines whose key ends at the first tab. Required, except in a step whose inputs each have one.")
        @Size(min = 1, max = 32_768)
        @Nullable String mapper,
    @JsonPropertyDescription(
            "A command that shrinks sorted map output before it is sent. It may run never,"
                + " once or many times, so it must print what the mapper could have. Unset means"
                + " none.")
        @Size(min = 1, max = 32_768)
        @Nullable String combiner,
    @JsonPropertyDescription(
            "A command that runs once for each partition and reads its lines, sorted as"
                + " bytes by key and then by value. Unset means that the sorted lines are the"
                + " output.")
        @Size(min = 1, max = 32_768)
        @Nullable String reducer,
    @JsonPropertyDescription(
            "In place of a reducer: the exact sum, min, max or mean of each key's values, their count,"
                + " or the count of its distinct values.")
        @Nullable Aggregate aggregate,
    @JsonPropertyDescription("How many tab-separated fields make a line's key. The default is 1.")
        @Min(1)
        @Max(1000)
        @Nullable Integer keyFields,
    @JsonPropertyDescription(
            "How many of the key's first fields choose the partition. The default is all of them.")
        @Min(1)
        @Max(1000)
        @Nullable Integer partitionFields,
    @JsonPropertyDescription(
            "Fields to order the lines by, as with sort -k. Ties, and all lines when this is unset, go by key and then by value.")
        @Size(max = 16)
        @Nullable List<SortField> sort,
    @JsonPropertyDescription(
            "Whether the mapper runs once for each file of a split, with the file's location in KMR_INPUT_FILE. The default is true. With false it runs once for the whole split, which is faster for many small files.")
        @Nullable Boolean perFile,
    @JsonPropertyDescription(
            "Whether the first field of each output line names the folder of the output that the rest goes to. The default is false.")
        @Nullable Boolean namedOutputs,
    @JsonPropertyDescription(
            "What the last command's lines are: fields with tabs between, the default, or json, an object whose members are the output's columns.")
        @Nullable Prints prints,
    @JsonPropertyDescription(
            "unix, the default, or hadoop, with which Hadoop Streaming runs the commands, by all of its own rules.")
        @Nullable Dialect dialect,
    @JsonPropertyDescription(
            "With the dialect hadoop: more of Hadoop Streaming's arguments, such as -D, NAME=VALUE, -partitioner and CLASS.")
        @Size(max = 1024)
        @Nullable List<@Size(max = 32_768) String> options) {

  public int keyFieldsOrDefault() {
    return requireNonNullElse(keyFields, 1);
  }

  public int partitionFieldsOrDefault() {
    return requireNonNullElse(partitionFields, keyFieldsOrDefault());
  }

  public boolean perFileOrDefault() {
    return requireNonNullElse(perFile, true);
  }

  public List<SortField> sortOrDefault() {
    return requireNonNullElse(sort, List.of());
  }
}
