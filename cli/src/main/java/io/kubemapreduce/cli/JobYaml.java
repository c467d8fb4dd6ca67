package io.kubemapreduce.cli;

import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.crds.json.Json;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Writes a MapReduceJob as a user would. */
final class JobYaml {
  private JobYaml() {}

  static String of(String name, Object spec) throws IOException {
    Map<String, Object> job = new LinkedHashMap<>();
    job.put("apiVersion", MapReduceJob.GROUP + "/" + MapReduceJob.VERSION);
    job.put("kind", MapReduceJob.KIND);
    job.put("metadata", Map.of("name", name));
    job.put("spec", Json.read(Json.write(spec), Object.class));
    return YAMLMapper.builder()
        .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
        .build()
        .writeValueAsString(job);
  }
}
