package io.kubemapreduce.cli.cluster;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.crds.job.Rules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flag {@code -p}. */
public final class ParameterOptions {
  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  // Not a map, from whose values picocli would take quotes.
  @Option(
      names = {"-p", "--parameter"},
      paramLabel = "NAME=VALUE",
      description = "Sets one of spec.parameters, also where a step has its own. May be repeated.")
  private List<String> settings = new ArrayList<>();

  /** Returns the values by name. Of two with one name, the later counts. */
  public Map<String, String> values() {
    Map<String, String> values = new LinkedHashMap<>();
    for (String setting : settings) {
      int equals = setting.indexOf('=');
      if (equals < 0) {
        throw usage("-p " + setting + " has no value; write NAME=VALUE.");
      }
      String name = setting.substring(0, equals);
      if (!name.matches(Rules.PARAMETER_NAME)) {
        throw usage("-p " + name + "=... " + Rules.PARAMETER_NAME_MESSAGE + ".");
      }
      values.put(name, setting.substring(equals + 1));
    }
    return values;
  }

  /** Returns the words that give another command the same parameters. */
  public List<String> words() {
    return settings.stream().flatMap(setting -> Stream.of("-p", setting)).toList();
  }

  private ParameterException usage(String message) {
    return new ParameterException(requireNonNull(command).commandLine(), message);
  }
}
