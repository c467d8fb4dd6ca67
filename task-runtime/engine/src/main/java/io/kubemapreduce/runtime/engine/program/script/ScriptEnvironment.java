package io.kubemapreduce.runtime.engine.program.script;

import com.google.common.base.Joiner;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.program.Workspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables that a command gets on top of those of this process. */
final class ScriptEnvironment {
  static final String PATH = System.getenv().getOrDefault("PATH", "/usr/bin:/bin");

  /** Ours, and the two that scripts written for Hadoop look at. */
  private static final List<String> FILE_VARIABLES =
      List.of("KMR_INPUT_FILE", "mapreduce_map_input_file", "map_input_file");

  private ScriptEnvironment() {}

  /** The job's parameters override all others. */
  static Map<String, String> of(
      AttemptContext context, Workspace workspace, @Nullable String inputFile) {
    Map<String, String> variables = new HashMap<>();
    variables.put("PATH", PATH + ":" + workspace.directory());
    variables.put("TMPDIR", workspace.temporary().toString());
    variables.put(OutputDirectory.VARIABLE, workspace.output().toString());
    // In other locales, grep and sort drop or reorder lines by rules that differ between machines.
    variables.put("LC_ALL", "C");
    // Otherwise each process has hashes of its own, and its own order of sets and hash tables.
    variables.put("PYTHONHASHSEED", "0");
    variables.put("PERL_HASH_SEED", "0");
    variables.put("KMR_TASK", context.assignment().taskName());
    variables.put("KMR_ATTEMPT", context.attempt().toString());
    if (context.work().pass().isNamed()) {
      variables.put("KMR_STEP", context.work().pass().step());
    }
    int round = context.attempt().stage().round();
    if (round > 0) {
      variables.put("KMR_ROUND", Integer.toString(round));
      variables.put(
          "KMR_PREVIOUS_COUNTERS",
          Joiner.on('\n')
              .withKeyValueSeparator('\t')
              .join(context.assignment().previousCounters().display()));
    }
    if (inputFile != null) {
      FILE_VARIABLES.forEach(name -> variables.put(name, inputFile));
    }
    variables.putAll(context.settings().parameters());
    return variables;
  }
}
