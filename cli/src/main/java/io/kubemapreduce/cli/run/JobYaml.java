package io.kubemapreduce.cli.run;

import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.crds.yaml.JobDocument;
import io.kubemapreduce.runtime.model.json.Json;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Writes a MapReduceJob as a user would. */
public final class JobYaml {
  private JobYaml() {}

  static String of(List<JobDocument> jobs) throws IOException {
    StringJoiner documents = new StringJoiner("---\n");
    for (JobDocument job : jobs) {
      documents.add(of(job.metadata(), job.spec()));
    }
    return documents.toString();
  }

  public static String of(Object metadata, Object spec) throws IOException {
    Map<String, Object> job = new LinkedHashMap<>();
    job.put("apiVersion", MapReduceJob.GROUP + "/" + MapReduceJob.VERSION);
    job.put("kind", MapReduceJob.KIND);
    job.put("metadata", metadata);
    job.put("spec", Json.read(Json.write(spec), Object.class));
    return YAMLMapper.builder()
        .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
        .build()
        .writeValueAsString(job);
  }
}
