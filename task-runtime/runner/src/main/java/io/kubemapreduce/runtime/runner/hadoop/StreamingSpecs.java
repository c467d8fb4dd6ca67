package io.kubemapreduce.runtime.runner.hadoop;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Turns Hadoop Streaming's command line into a spec with the dialect {@code hadoop}. */
public final class StreamingSpecs {
  private StreamingSpecs() {}

  /** Returns the spec that a command line stands for, as a tree. */
  public static Map<String, Object> of(List<String> arguments) {
    ListMultimap<String, String> given = ArrayListMultimap.create();
    List<String> rest = new ArrayList<>();
    for (List<String> option : StreamingArguments.options(arguments)) {
      if (Set.of(
              "-input", "-output", "-mapper", "-combiner", "-reducer", "-numReduceTasks", "-file")
          .contains(option.get(0))) {
        given.putAll(option.get(0), option.subList(1, option.size()));
      } else {
        rest.addAll(option);
      }
    }
    if (given.get("-input").isEmpty() || given.get("-output").isEmpty()) {
      throw new FatalException("Hadoop Streaming needs -input and -output.");
    }
    boolean isMapOnly =
        given.get("-reducer").contains("NONE") || given.get("-numReduceTasks").contains("0");
    Map<String, Object> streaming = new LinkedHashMap<>(Map.of("dialect", "hadoop"));
    streaming.put(
        "mapper",
        Iterables.getFirst(given.get("-mapper"), "org.apache.hadoop.mapred.lib.IdentityMapper"));
    for (String field : isMapOnly ? List.<String>of() : List.of("combiner", "reducer")) {
      given.get("-" + field).forEach(command -> streaming.putIfAbsent(field, command));
    }
    if (!rest.isEmpty()) {
      streaming.put("options", rest);
    }
    Map<String, Object> spec =
        new LinkedHashMap<>(Map.of("input", Map.of("paths", given.get("-input"))));
    spec.put("streaming", streaming);
    if (given.containsKey("-file")) {
      spec.put(
          "files",
          given.get("-file").stream()
              .map(
                  file ->
                      new TreeMap<>(
                          Map.of("name", file.substring(file.lastIndexOf('/') + 1), "from", file)))
              .toList());
    }
    (isMapOnly ? List.of("0") : given.get("-numReduceTasks"))
        .forEach(count -> spec.putIfAbsent("reduce", Map.of("partitions", partitions(count))));
    spec.put("output", Map.of("path", given.get("-output").get(0)));
    return spec;
  }

  private static int partitions(String count) {
    if (!count.matches("\\d{1,9}")) {
      throw new FatalException("-numReduceTasks must be a number, not " + count + ".");
    }
    return Integer.parseInt(count);
  }
}
