package io.kubemapreduce.cli;

import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code kmr completion}. */
@Command(
    name = "completion",
    description = "Prints a script that makes bash and zsh complete kmr's verbs and flags.",
    footerHeading = "%nExample:%n",
    footer = "  source <(kmr completion)")
final class CompletionCommand implements Runnable {
  @Parameters(
      arity = "0..1",
      paramLabel = "SHELL",
      description = "bash or zsh. One script serves both.")
  @SuppressWarnings("unused") // Taken because people are used to giving it.
  private @Nullable Shell shell;

  private enum Shell {
    BASH,
    ZSH
  }

  @Override
  public void run() {
    System.out.print(AutoComplete.bash("kmr", Kmr.commandLine(Kmr.VERBS)));
  }
}
