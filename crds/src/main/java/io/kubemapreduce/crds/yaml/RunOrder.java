package io.kubemapreduce.crds.yaml;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Orders a file's jobs by {@code spec.after}, and otherwise leaves them as they are written. */
final class RunOrder {
  static final String UNIQUE_NAME = "must differ from every other job's";

  /** Also bounds the depth of the walk. */
  private static final int MAX_JOBS = 500;

  private record Written(JobDocument job, Field document) {}

  private final Map<String, Written> written = new LinkedHashMap<>();
  private final Map<String, JobDocument> ordered = new LinkedHashMap<>();

  void add(JobDocument job, Field document) throws InvalidJobException {
    if (written.size() == MAX_JOBS) {
      throw document.error("is one more than the " + MAX_JOBS + " that a file may hold");
    }
    if (written.put(job.name(), new Written(job, document)) != null) {
      throw document.get("metadata").get("name").error(UNIQUE_NAME);
    }
  }

  List<JobDocument> jobs() throws InvalidJobException {
    for (Written job : written.values()) {
      place(job, new ArrayList<>());
    }
    return List.copyOf(ordered.values());
  }

  private void place(Written next, List<String> waiting) throws InvalidJobException {
    String name = next.job().name();
    if (ordered.containsKey(name)) {
      return;
    }
    if (waiting.contains(name)) {
      String cycle = String.join(" after ", waiting.subList(waiting.indexOf(name), waiting.size()));
      throw next.document()
          .get("spec")
          .get("after")
          .error("makes a cycle: " + cycle + " after " + name);
    }
    waiting.add(name);
    for (String earlier : next.job().spec().afterOrDefault()) {
      Written dependency = written.get(earlier);
      if (dependency != null) {
        place(dependency, waiting);
      }
    }
    waiting.remove(name);
    ordered.put(name, next.job());
  }
}
