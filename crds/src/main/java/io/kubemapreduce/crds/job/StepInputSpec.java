package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One input of a step: files, or an earlier step's result. */
@ValidationRule(value = "has(self.paths) != has(self.step)", message = Rules.ONE_ORIGIN)
@ValidationRule(
    value =
        "!has(self.step) || !(has(self.format) || has(self.separator) || has(self.header)"
            + " || has(self.delimiter) || has(self.encoding) || has(self.maxRecordSize)"
            + " || has(self.splitSize) || has(self.splitSizes) || has(self.cache) || has(self.columns) || has(self.skip))",
    message = Rules.STEP_INPUT)
public record StepInputSpec(
    @JsonPropertyDescription(
            "The name by which a Java job gives this input its mapper. Required where a Java step has several inputs.")
        @Size(min = 1, max = 64)
        @Nullable String name,
    @JsonPropertyDescription("The earlier step whose result to read. Set this or paths.")
        @Size(min = 1, max = 32)
        @Nullable String step,
    @JsonPropertyDescription("The command that maps this input, in place of streaming.mapper.")
        @Size(min = 1, max = 32_768)
        @Nullable String mapper,
    @JsonPropertyDescription("As in spec.input. Set this or step.") @Size(min = 1, max = 256)
        @Nullable List<@Size(min = 1, max = 2048) String> paths,
    @JsonPropertyDescription(StepInputSpec.AS_IN_INPUT) @Size(max = 255) @Nullable String format,
    @JsonPropertyDescription(StepInputSpec.AS_IN_INPUT) @Size(min = 1, max = 1000)
        @Nullable List<@Size(min = 1, max = 1024) String> columns,
    @JsonPropertyDescription(StepInputSpec.AS_IN_INPUT) @Nullable SkipSpec skip,
    @JsonPropertyDescription(StepInputSpec.AS_IN_INPUT) @Size(max = 8) @Nullable String separator,
    @JsonPropertyDescription(StepInputSpec.AS_IN_INPUT) @Nullable Boolean header,
    @JsonPropertyDescription(StepInputSpec.AS_IN_INPUT) @Size(min = 1, max = 64)
        @Nullable String delimiter,
    @JsonPropertyDescription(StepInputSpec.AS_IN_INPUT) @Size(min = 1, max = 64)
        @Nullable String encoding,
    @JsonPropertyDescription(StepInputSpec.AS_IN_INPUT)
        @SchemaFrom(type = IntOrString.class)
        @Pattern(Rules.BYTE_SIZE)
        @Size(max = 32)
        @Nullable ByteSize maxRecordSize,
    @JsonPropertyDescription(StepInputSpec.AS_IN_INPUT)
        @SchemaFrom(type = IntOrString.class)
        @Pattern(Rules.BYTE_SIZE)
        @Size(max = 32)
        @Nullable ByteSize splitSize,
    @JsonPropertyDescription(StepInputSpec.AS_IN_INPUT) @Size(max = 256)
        @Nullable List<PathSplitSize> splitSizes,
    @JsonPropertyDescription(StepInputSpec.AS_IN_INPUT) @Nullable Boolean cache) {
  static final String AS_IN_INPUT = "As in spec.input, and only with paths.";

  /** Returns the files of an input that has paths. */
  public InputSpec files() {
    return new InputSpec(
        requireNonNull(paths, "paths"),
        format,
        columns,
        skip,
        separator,
        header,
        delimiter,
        encoding,
        maxRecordSize,
        splitSize,
        splitSizes,
        cache);
  }
}
