package io.kubemapreduce.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job reads. */
public record InputSpec(
    @JsonPropertyDescription(
            "Files, directories and globs: s3://BUCKET/..., s3a://BUCKET/... or"
                + " node://DATASET/.... A local run takes plain paths in place of node://. Hidden"
                + " names, such as _SUCCESS, are skipped. Compressed files are decompressed. $(NAME) is that parameter, as plain text.")
        @ValidationRule(
            value = "self.all(path, path.matches(r'" + Rules.CLUSTER_INPUT + "'))",
            message = Rules.CLUSTER_INPUT_MESSAGE)
        @Required
        @Size(min = 1, max = 256)
        List<@Size(min = 1, max = 2048) String> paths,
    @JsonPropertyDescription(
            "How files are cut into records: text (lines), keyValue (lines cut at the separator), csv,"
                + " jsonLines, parquet, avro, warc, wholeFile, or the full name of a class that implements io.kubemapreduce.api.RecordReader."
                + " Unset means what a Java job's Input says, and text for scripts.")
        @ValidationRule(
            value = "self.matches(r'" + Rules.INPUT_FORMAT + "')",
            message = Rules.INPUT_FORMAT_MESSAGE)
        @Size(max = 255)
        @Nullable String format,
    @JsonPropertyDescription(
            "For jsonLines, parquet, avro, warc, and csv with a header: the columns to read, which a script gets with tabs between."
                + " A dot goes into a nested field, and a folder NAME=VALUE is a column too. One that the input lacks is refused, unless its name ends with ?. Unset means all.")
        @Size(min = 1, max = 1000)
        @Nullable List<@Size(min = 1, max = 1024) String> columns,
    @JsonPropertyDescription(
            "How much of this input may be bad and passed over. Each input has its own limits. What is skipped is listed in _bad/ in the output. Unset means none.")
        @Nullable SkipSpec skip,
    @JsonPropertyDescription(
            "For csv and keyValue: the ASCII character between fields. The default for csv is a comma, or what a header plainly uses, and a tab for keyValue.")
        @ValidationRule(
            value = "self.matches(r'" + Rules.SEPARATOR + "')",
            message = Rules.SEPARATOR_MESSAGE)
        @Size(max = 8)
        @Nullable String separator,
    @JsonPropertyDescription(
            "For csv: whether each file's first row names the columns, and is no record. A title above it is passed over."
                + " A script gets the columns in the order of the first file in each entry of paths. The default is false.")
        @Nullable Boolean header,
    @JsonPropertyDescription(
            "For text and keyValue: the text that ends a record. Unset means LF or CRLF.")
        @Size(min = 1, max = 64)
        @Nullable String delimiter,
    @JsonPropertyDescription(
            "The files' charset, such as UTF-16 or windows-1252. Programs get UTF-8, and each file is read by"
                + " one task. A byte-order mark comes first. With neither, the bytes pass as they are.")
        @Size(min = 1, max = 64)
        @Nullable String encoding,
    @JsonPropertyDescription(
            "The size of the largest record, up to 1Gi. A larger one fails the job. The default is 64Mi.")
        @SchemaFrom(type = IntOrString.class)
        @Pattern(Rules.BYTE_SIZE)
        @ValidationRule(value = Rules.IS_BYTE_SIZE, message = Rules.BYTE_SIZE_MESSAGE)
        @Size(max = 32)
        @Nullable ByteSize maxRecordSize,
    @JsonPropertyDescription(
            "How many bytes one map task reads, as a positive quantity such as 64Mi."
                + " Smaller files are packed together. Unset means the installation's size, 64Mi"
                + " by default.")
        @SchemaFrom(type = IntOrString.class)
        @Pattern(Rules.BYTE_SIZE)
        @ValidationRule(value = Rules.IS_BYTE_SIZE, message = Rules.BYTE_SIZE_MESSAGE)
        @Size(max = 32)
        @Nullable ByteSize splitSize,
    @JsonPropertyDescription("Split sizes for single entries of paths, in place of splitSize.")
        @Size(max = 256)
        @Nullable List<PathSplitSize> splitSizes,
    @JsonPropertyDescription(
            "Whether the nodes keep what maps read from S3, so that the namespace's later jobs run there and read it from"
                + " disk. The default is false. A local run ignores it.")
        @Nullable Boolean cache) {

  public List<PathSplitSize> splitSizesOrDefault() {
    return requireNonNullElse(splitSizes, List.of());
  }
}
