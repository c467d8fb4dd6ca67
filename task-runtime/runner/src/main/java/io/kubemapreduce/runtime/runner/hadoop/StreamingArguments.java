package io.kubemapreduce.runtime.runner.hadoop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.StreamingSpec;
import io.kubemapreduce.runtime.engine.fields.Fields;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Hadoop Streaming's command line, for a spec with the dialect {@code hadoop}. */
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
    spec.inputPaths().forEach(path -> own.addAll(List.of("-input", path.resolve())));
    own.addAll(
        List.of(
            "-output", spec.outputPath().resolve(), "-mapper", requireNonNull(streaming.mapper())));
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

  /** Returns each flag with its values. Only -input and -file may have several. */
  static List<List<String>> options(List<String> arguments) {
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
            "mode",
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
