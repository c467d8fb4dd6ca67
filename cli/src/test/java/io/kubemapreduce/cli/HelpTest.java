package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.AutoComplete;
import picocli.CommandLine;

class HelpTest {
  private final CommandLine kmr = Kmr.commandLine(Kmr.VERBS);

  @Test
  void everyVerbShowsAnExampleAndIsNamedAfterItsClass() {
    assertThat(kmr.getSubcommands())
        .hasSameSizeAs(Kmr.VERBS)
        .allSatisfy(
            (name, verb) -> {
              assertThat(verb.getUsageMessage())
                  .containsPattern("(?s)\\nExamples?:\\n.*kmr " + name);
              assertThat(verb.getCommand().getClass().getSimpleName())
                  .isEqualToIgnoringCase(name + "Command");
            });
  }

  @Test
  void bashCompletesVerbsAndFlags(@TempDir Path directory) throws Exception {
    Files.writeString(directory.resolve("completion"), AutoComplete.bash("kmr", kmr));

    Outcome outcome =
        KmrProcess.shell(
            directory,
            """
            set +e
            source completion
            offers() {
              COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
              _complete_kmr
              echo "${COMPREPLY[*]}"
            }
            offers kmr sus
            offers kmr logs --fa
            """);

    assertThat(outcome.stdout()).isEqualTo("suspend\n--failed\n");
  }
}
