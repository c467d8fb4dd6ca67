package io.kubemapreduce.runtime.runner.hadoop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.StreamingSpec;
import io.kubemapreduce.runtime.engine.fields.Fields;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Hadoop Streaming's command line, to and from a spec with the dialect {@code hadoop}. */
public final class StreamingArguments {
  /** Hadoop wants these before all others. */
  private static final Set<String> GENERIC =
      Set.of("-D", "-conf", "-fs", "-jt", "-files", "-libjars", "-archives");

  private static final Set<String> SWITCHES =
      Set.of("-verbose", "-lazyOutput", "-background", "-info", "-help");

  private StreamingArguments() {}

  /** Takes the names of the files that the working directory holds for the tasks. */
  public static List<String> of(JobSpec spec, List<String> files) {
    StreamingSpec streaming = requireNonNull(spec.streaming());
    refuseForeignFields(spec, streaming);
    List<String> generic = new ArrayList<>();
    List<String> own = new ArrayList<>();
    for (List<String> option : options(requireNonNullElse(streaming.options(), List.of()))) {
      (GENERIC.contains(option.get(0)) ? generic : own).addAll(option);
    }
    spec.requiredInput().paths().forEach(path -> own.addAll(List.of("-input", path)));
    own.addAll(List.of("-output", spec.requiredOutput().path(), "-mapper", streaming.mapper()));
    Optional.ofNullable(streaming.combiner())
        .ifPresent(command -> own.addAll(List.of("-combiner", command)));
    Optional.ofNullable(streaming.reducer())
        .ifPresent(command -> own.addAll(List.of("-reducer", command)));
    Optional.ofNullable(spec.reduceOrDefault().partitions())
        .ifPresent(count -> own.addAll(List.of("-numReduceTasks", count.toString())));
    spec.parametersOrDefault()
        .forEach((name, value) -> own.addAll(List.of("-cmdenv", name + "=" + value)));
    files.forEach(file -> own.addAll(List.of("-file", file)));
    return Stream.concat(generic.stream(), own.stream()).toList();
  }

  /** Returns the spec that a command line stands for, as a tree. */
  public static Map<String, Object> toSpec(List<String> arguments) {
    ListMultimap<String, String> given = ArrayListMultimap.create();
    List<String> rest = new ArrayList<>();
    for (List<String> option : options(arguments)) {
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
    for (String stage : isMapOnly ? List.<String>of() : List.of("combiner", "reducer")) {
      given.get("-" + stage).forEach(command -> streaming.putIfAbsent(stage, command));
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

  /** Returns each flag with its values. Only -input and -file may have several. */
  private static List<List<String>> options(List<String> arguments) {
    List<List<String>> options = new ArrayList<>();
    for (int start = 0; start < arguments.size(); ) {
      String flag = arguments.get(start);
      int end =
          Math.min(
              arguments.size(), start + (SWITCHES.contains(flag) || flag.matches("-D.+") ? 1 : 2));
      while (Set.of("-input", "-file").contains(flag)
          && end < arguments.size()
          && !arguments.get(end).startsWith("-")) {
        end++;
      }
      options.add(
          flag.matches("-D.+") ? List.of("-D", flag.substring(2)) : arguments.subList(start, end));
      start = end;
    }
    return options;
  }

  private static void refuseForeignFields(JobSpec spec, StreamingSpec streaming) {
    Map<String, Record> sections =
        Map.of(
            "streaming",
            streaming,
            "input",
            spec.requiredInput(),
            "output",
            spec.requiredOutput(),
            "reduce",
            spec.reduceOrDefault());
    Set<String> known =
        Set.of(
            "mapper",
            "combiner",
            "reducer",
            "dialect",
            "options",
            "paths",
            "path",
            "partitions",
            "parallelism",
            "resources",
            "podTemplate");
    sections.forEach(
        (section, fields) ->
            Fields.components(fields)
                .forEach(
                    (name, value) -> {
                      if (value != null && !known.contains(name)) {
                        throw new FatalException(
                            "spec."
                                + section
                                + "."
                                + name
                                + " is not for the dialect hadoop; give Hadoop's own setting in spec.streaming.options.");
                      }
                    }));
  }
}
