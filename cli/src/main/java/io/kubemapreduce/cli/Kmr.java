package io.kubemapreduce.cli;

import com.google.common.base.Throwables;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kubemapreduce.crds.yaml.InvalidJobException;
import io.kubemapreduce.runtime.local.WarmUp;
import io.kubemapreduce.runtime.task.FatalException;
import java.io.IOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** Parses the command line, and turns a verb's outcome into the exit code. */
@Command(
    name = "kmr",
    description = "Runs MapReduce jobs.",
    subcommands = {
      RunCommand.class,
      HadoopCommand.class,
      PutCommand.class,
      LsCommand.class,
      RmCommand.class
    },
    mixinStandardHelpOptions = true,
    versionProvider = Kmr.Version.class,
    scope = ScopeType.INHERIT)
public final class Kmr {
  static final int JOB_FAILED = 1;

  @Option(
      names = {"-v", "--verbose"},
      description = "Also print the engine's log.",
      scope = ScopeType.INHERIT)
  private boolean verbose;

  private Kmr() {}

  public static void main(String[] arguments) {
    WarmUp.start();
    Kmr kmr = new Kmr();
    CommandLine commandLine =
        new CommandLine(kmr)
            .setExpandAtFiles(false) // A path may start with @.
            .setExecutionStrategy(kmr::execute)
            .setExecutionExceptionHandler(kmr::explain);
    System.exit(commandLine.execute(arguments));
  }

  private int execute(ParseResult parsed) {
    // The logger reads these once, so no class with a logger may load before this point.
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", verbose ? "info" : "warn");
    System.setProperty("org.slf4j.simpleLogger.showShortLogName", "true");
    return new CommandLine.RunLast().execute(parsed);
  }

  /** Rethrows what can only be a bug, for which the stack trace is the useful message. */
  private int explain(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
    if (failure instanceof InvalidJobException) {
      command.getErr().println("kmr: " + failure.getMessage());
      return ExitCode.USAGE;
    }
    if (failure instanceof Refusal || failure instanceof FatalException) {
      command.getErr().println("kmr: " + failure.getMessage());
      return JOB_FAILED;
    }
    if (failure instanceof KubernetesClientException refused && !verbose) {
      command
          .getErr()
          .println(
              "kmr: "
                  + (refused.getStatus() != null
                      ? "The cluster refuses: " + refused.getStatus().getMessage()
                      : "The cluster cannot be reached: " + Throwables.getRootCause(refused))
                  + ".");
      return JOB_FAILED;
    }
    if (failure instanceof IOException && !verbose) {
      command.getErr().println("kmr: " + failure);
      return JOB_FAILED;
    }
    throw failure;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"kmr " + Kmr.class.getPackage().getImplementationVersion()};
    }
  }
}
