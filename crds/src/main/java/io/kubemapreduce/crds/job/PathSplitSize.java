package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.IntOrString;

/** The split size of one of a job's input paths. */
public record PathSplitSize(
    @JsonPropertyDescription("An entry of input.paths, spelt as it is there, with any $(NAME).")
        @Required
        @Size(min = 1, max = 2048)
        String path,
    @JsonPropertyDescription("How many of its bytes one map task reads, such as 256Mi.")
        @SchemaFrom(type = IntOrString.class)
        @Pattern(Rules.BYTE_SIZE)
        @Required
        @Size(max = 32)
        ByteSize size) {}
