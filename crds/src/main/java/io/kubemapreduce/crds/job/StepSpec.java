package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One map and reduce of a job that has several. */
@ValidationRule(value = "has(self.streaming) != has(self.java)", message = Rules.STEP_PROGRAM)
@ValidationRule(
    value =
        "!has(self.streaming) || has(self.streaming.mapper) || has(self.inputs) && self.inputs.all(input, has(input.mapper))",
    fieldPath = ".streaming.mapper",
    message = Rules.STEP_MAPPER)
@ValidationRule(
    value = "self.?streaming.?dialect.orValue('unix') != 'hadoop'",
    fieldPath = ".streaming.dialect",
    message = Rules.STEP_DIALECT)
@ValidationRule(
    value = "!has(self.java) || !has(self.inputs) || self.inputs.all(input, !has(input.mapper))",
    fieldPath = ".inputs",
    message = Rules.JAVA_MAPPERS)
@ValidationRule(
    value =
        "!has(self.java) || !has(self.inputs) || size(self.inputs) == 1"
            + " || self.inputs.all(a, has(a.name) && self.inputs.exists_one(b, has(b.name) && b.name == a.name))",
    fieldPath = ".inputs",
    message = Rules.JAVA_INPUT_NAMES)
public record StepSpec(
    @JsonPropertyDescription("The step's name: lower-case letters, digits and -, at most 32.")
        @ValidationRule(
            value = "self.matches(r'" + Rules.STEP_NAME + "')",
            message = Rules.STEP_NAME_MESSAGE)
        @Required
        @Size(min = 1, max = 32)
        String name,
    @JsonPropertyDescription(
            "What the step reads. A key's values reach the reducer in this order. Unset means the step before, and for the first step spec.input.")
        @Size(min = 1, max = 16)
        @Nullable List<StepInputSpec> inputs,
    @JsonPropertyDescription("A program made of shell commands. Set this or java.")
        @Nullable StreamingSpec streaming,
    @JsonPropertyDescription("A program written against the Java API. Set this or streaming.")
        @Nullable JavaSpec java,
    @JsonPropertyDescription(
            "Files for this step's tasks, besides spec.files and in place of those with the same names. One may also be {name, step}.")
        @ValidationRule(value = Rules.HAS_UNIQUE_FILES, message = Rules.UNIQUE_FILES)
        @ValidationRule(value = Rules.HAS_UNIQUE_CONFIG_MAPS, message = Rules.UNIQUE_CONFIG_MAPS)
        @Size(max = 32) // Comparing more names would be too costly for the API server.
        @Nullable List<FileSpec> files,
    @JsonPropertyDescription(
            "Settings for this step's program and the paths of its own inputs and output, besides spec.parameters and in place of those with the same names.")
        @ValidationRule(value = Rules.HAS_PARAMETER_NAMES, message = Rules.PARAMETER_NAME_MESSAGE)
        @Size(max = 256)
        @Nullable Map<String, @Size(max = 32_768) String> parameters,
    @JsonPropertyDescription("The step's partitions. The pods' settings are in spec.reduce.")
        @Nullable StepReduceSpec reduce,
    @JsonPropertyDescription("Makes a loop that ends with this step. Loops cannot nest or overlap.")
        @Nullable RepeatSpec repeat,
    @JsonPropertyDescription(
            "Where to write this step's result too, when the job ends. Unset means that only later steps see it. The last step writes spec.output instead.")
        @Nullable OutputSpec output) {

  public List<StepInputSpec> inputsOrDefault() {
    return requireNonNullElse(inputs, List.of());
  }

  public List<FileSpec> filesOrDefault() {
    return requireNonNullElse(files, List.of());
  }

  public Map<String, String> parametersOrDefault() {
    return requireNonNullElse(parameters, Map.of());
  }
}
