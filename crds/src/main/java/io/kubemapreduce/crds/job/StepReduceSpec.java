package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** The partitions of one step. */
public record StepReduceSpec(
    @JsonPropertyDescription(
            "The number of the step's reduce tasks. With 0 only its mappers run. The default is spec.reduce.partitions.")
        @Min(0)
        @Max(100_000)
        @Nullable Integer partitions,
    @JsonPropertyDescription("hash or totalOrder. The default is spec.reduce.partitioner.")
        @Nullable Partitioning partitioner) {}
