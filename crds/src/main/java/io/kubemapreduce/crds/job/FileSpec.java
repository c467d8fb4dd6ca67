package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/**
 * A file or a directory for each task's working directory, or a ConfigMap whose keys become such
 * files.
 */
@ValidationRule(
    value =
        "has(self.configMap) ? !has(self.name) && !has(self.content) && !has(self.from) && !has(self.step)"
            + " : has(self.name) && [has(self.content), has(self.from), has(self.step)].exists_one(set, set)",
    message = Rules.ONE_SOURCE)
public record FileSpec(
    @JsonPropertyDescription(
            "The file's name in the working directory. Required with content, from and step.")
        @ValidationRule(
            value = "self.matches(r'" + Rules.FILE_NAME + "')",
            message = Rules.FILE_NAME_MESSAGE)
        @Size(max = 255)
        @Nullable String name,
    @JsonPropertyDescription(
            "The file's text, written as UTF-8. Use from for a large or binary file.")
        @Size(max = 262_144)
        @Nullable String content,
    @JsonPropertyDescription(
            "The file, directory or archive to copy: an s3:// URL, or an absolute path in the image."
                + " In a local run, any path.")
        @ValidationRule(
            value = "self.matches(r'" + Rules.CLUSTER_FILE + "')",
            message = "must be s3://BUCKET/KEY or an absolute path in the image")
        @Size(min = 1, max = 2048)
        @Nullable String from,
    @JsonPropertyDescription(
            "A ConfigMap in the job's namespace. Each of its keys becomes a file. Not for"
                + " local runs.")
        @ValidationRule(value = Rules.IS_OBJECT_NAME, message = Rules.OBJECT_NAME_MESSAGE)
        @Size(max = 253)
        @Nullable String configMap,
    @JsonPropertyDescription(
            "Only in a step's files: an earlier step, whose whole result is the file's text.")
        @Size(min = 1, max = 32)
        @Nullable String step,
    @JsonPropertyDescription(
            "Whether from is a zip or tar archive to unpack into the directory name. Unset means that it is"
                + " if from ends as an archive does, as in .zip, .tar, .tar.gz or .tgz, and name does not.")
        @Nullable Boolean unpack) {
  private static final String ARCHIVE =
      "(?is).*\\.(zip|tar(\\.(gz|bz2|xz|zst|lz4))?|tgz|tbz2?|txz|tzst)";

  /** A zip file that is given one of these names is meant to be used as it is. */
  private static final String PACKAGE = "(?is).*\\.(jar|whl|egg|pyz)";

  public boolean unpacks() {
    return requireNonNullElse(
        unpack,
        from != null
            && name != null
            && from.matches(ARCHIVE)
            && !name.matches(ARCHIVE)
            && !name.matches(PACKAGE));
  }
}
