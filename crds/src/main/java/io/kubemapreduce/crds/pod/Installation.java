package io.kubemapreduce.crds.pod;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.kubemapreduce.crds.job.ByteSize;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an administrator sets for all jobs. */
public record Installation(
    ByteSize splitSize,
    String topologyLabel,
    ByteSize cacheSize,
    ByteSize jobDiskQuota,
    List<Dataset> datasets) {
  public static final ByteSize DEFAULT_SPLIT_SIZE = new ByteSize("64Mi");

  public Installation(
      @Nullable ByteSize splitSize,
      @Nullable String topologyLabel,
      @Nullable ByteSize cacheSize,
      @Nullable ByteSize jobDiskQuota,
      @Nullable List<Dataset> datasets) {
    this.jobDiskQuota = requireNonNullElse(jobDiskQuota, new ByteSize("100Gi"));
    this.cacheSize = requireNonNullElse(cacheSize, new ByteSize("10Gi"));
    this.splitSize = requireNonNullElse(splitSize, DEFAULT_SPLIT_SIZE);
    this.topologyLabel = requireNonNullElse(topologyLabel, "topology.kubernetes.io/zone");
    this.datasets = requireNonNullElse(datasets, List.of());
  }

  /** Reads the settings from a YAML file. */
  public static Installation read(Path file) throws IOException {
    return new YAMLMapper().readValue(file.toFile(), Installation.class);
  }

  public List<Dataset> datasetsOpenTo(String namespace) {
    return datasets.stream().filter(dataset -> dataset.namespaces().contains(namespace)).toList();
  }
}
