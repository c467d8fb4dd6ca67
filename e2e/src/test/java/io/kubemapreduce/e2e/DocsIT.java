package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.e2e.cluster.Command;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows a page as its reader would, with the unpacked archive in place of a checkout. It runs the
 * {@code sh} blocks and saves the {@code yaml} blocks under the name in their first line. A block
 * after a comment that starts with "untested" is left out.
 */
@ExtendWith(TestbedExtension.class)
class DocsIT {
  private static final Pattern BLOCK =
      Pattern.compile("(?ms)^(<!-- untested[^\n]*\n)?```(sh|yaml)\n(.*?)^```$");

  private final Testbed testbed;
  @TempDir private Path directory;

  /** The pages suppose these two buckets. */
  DocsIT(Testbed testbed) throws Exception {
    this.testbed = testbed;
    testbed.bucket("books").put("river.txt", "the river and the sea\nand the ferry\n");
    testbed.bucket("results");
  }

  @Test
  void readme() throws IOException {
    assertThat(follow("README.md", "readme"))
        .contains("The result is in s3://results/wordcount", "the\t3\n")
        .containsPattern("wordcount +Succeeded");
  }

  @Test
  void gettingStarted() throws IOException {
    assertThat(follow("docs/getting-started.md", "beginner"))
        .contains(
            "ok       storage",
            "The result is in s3://results/counter",
            "the\t3\n",
            "The result is in s3://results/longest");
  }

  /** Works in a namespace of its own, since a page's job may share its name with an example. */
  private String follow(String page, String namespace) throws IOException {
    testbed.createNamespace(namespace);
    StringBuilder script =
        new StringBuilder(
            """
            tar -xzf cli/target/*.tar.gz -C "$0" --strip-components=1
            cd "$0" && ln -s bin/kmr kmr && PATH=$0/bin:$PATH
            cp "$KUBECONFIG" kubeconfig && KUBECONFIG=$0/kubeconfig
            kubectl config set-context --current --namespace "$1"
            """);
    Matcher block = BLOCK.matcher(Files.readString(Command.ROOT.resolve(page)));
    while (block.find()) {
      String text = block.group(3);
      if (block.group(1) == null) {
        script.append(
            block.group(2).equals("sh")
                ? text
                : "cat >%s <<'END'\n%sEND\n".formatted(fileName(text), text));
      }
    }
    List<String> words =
        new ArrayList<>(
            List.of("env", "AWS_ACCESS_KEY_ID=minioadmin", "AWS_SECRET_ACCESS_KEY=minioadmin"));
    words.addAll(testbed.environment());
    words.addAll(List.of("bash", "-exc", script.toString(), directory.toString(), namespace));
    return Command.run(words, "").orFail();
  }

  private static String fileName(String yaml) {
    assertThat(yaml).containsPattern("\\A# [\\w-]+\\.yaml\n");
    return yaml.substring(2, yaml.indexOf('\n'));
  }
}
