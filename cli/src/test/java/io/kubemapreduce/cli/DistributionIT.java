package io.kubemapreduce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two ways to get the command. */
class DistributionIT {
  @TempDir private Path directory;

  @Test
  void theArchiveRunsJobsOutsideTheCheckoutUnderBothNames() throws Exception {
    Outcome outcome =
        KmrProcess.shell(
            directory,
            """
            mkdir 'un packed' && tar -xzf "$ROOT"/cli/target/*.tar.gz -C 'un packed' --strip-components=1
            ln -s 'un packed/bin/kmr' kmr
            ./kmr run un*/examples/wordcount/job.yaml --output counts >&2
            diff -r -x '_*' counts un*/examples/wordcount/expected
            printf 'b\\na\\n' >in.txt
            un*/bin/kubectl-mr hadoop streaming -input in.txt -output lines -mapper cat -reducer cat >&2
            ./kmr cat lines/
            """);

    outcome.assertSucceeded();
    assertThat(outcome.stdout()).isEqualTo("a\t\nb\t\n");
  }

  @Test
  @Tag("extended")
  void aCloneBuildsItselfAndRunsAJob() throws Exception {
    KmrProcess.shell(
            directory,
            """
            git clone --quiet "file://$ROOT" clone && cd clone
            ./kmr run examples/wordcount/job.yaml
            diff -r -x '_*' examples/wordcount/{output,expected}
            test -z "$(git status --porcelain)"
            """)
        .assertSucceeded();
  }
}
