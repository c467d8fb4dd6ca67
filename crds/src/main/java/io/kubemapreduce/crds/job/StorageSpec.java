package io.kubemapreduce.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** The S3 service behind every {@code s3://} path of a job. */
public record StorageSpec(
    @JsonPropertyDescription(
            "The service's URL, such as http://minio.default.svc:9000. Unset means Amazon" + " S3.")
        @ValidationRule(
            value = "self.matches(r'" + Rules.ENDPOINT + "')",
            message = Rules.ENDPOINT_MESSAGE)
        @Size(max = 512)
        @Nullable String endpoint,
    @JsonPropertyDescription(
            "The region to sign requests for, such as eu-west-1. Unset means that the"
                + " service is asked.")
        @Size(min = 1, max = 63)
        @Nullable String region,
    @JsonPropertyDescription(
            "A Secret in the job's namespace with the keys AWS_ACCESS_KEY_ID and"
                + " AWS_SECRET_ACCESS_KEY. Unset means anonymous access. A local run reads those"
                + " two environment variables instead.")
        @ValidationRule(value = Rules.IS_OBJECT_NAME, message = Rules.OBJECT_NAME_MESSAGE)
        @Size(max = 253)
        @Nullable String credentialsSecret) {}
