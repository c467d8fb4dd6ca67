package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Command;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code kmr run} on this machine, with its input and output in the cluster's MinIO. */
@ExtendWith(TestbedExtension.class)
class LocalRunIT {
  private static final String SECRET_KEY = "minioadmin";
  private static final String COPY = Specs.CAT + "reduce: {partitions: 0}\n";

  private final Testbed testbed;
  private final Path directory;

  LocalRunIT(Testbed testbed, @TempDir Path directory) {
    this.testbed = testbed;
    this.directory = directory;
  }

  @Test
  void readsMoreThanAPageOfKeysAndSkipsHiddenOnes() throws Exception {
    Bucket bucket = testbed.bucket("local-pages");
    List<String> names = new ArrayList<>(List.of("a b+c", "100%25", "é?x=1#&", "deep/er"));
    for (int i = 0; i < 1_001; i++) {
      names.add("file-" + i);
    }
    for (String name : names) {
      bucket.put("in/" + name, name + "\n");
    }
    for (String hidden : List.of("_SUCCESS", ".crc", "_logs/today")) {
      bucket.put("in/" + hidden, "hidden\n");
    }

    run(Specs.paths("local-pages") + Specs.CAT, SECRET_KEY).orFail();

    assertThat(bucket.outputLines("out")).isEqualTo(names.stream().sorted().toList());
  }

  @Test
  void writesAFileOfSeveralPartsAndThenRefusesToReplaceIt() throws Exception {
    Bucket bucket = testbed.bucket("local-parts");
    String text = new Corpus(3).next(20 << 20);
    bucket.put("in", text);

    run(Specs.paths("local-parts") + COPY, SECRET_KEY).orFail();
    bucket.put("in", "something else\n");
    Command.Result again = run(Specs.paths("local-parts") + COPY, SECRET_KEY);

    assertFailed(again, "s3://local-parts/out", "exists");
    assertThat(bucket.read("out/part-m-00000").equals(text)).as("output equals input").isTrue();
  }

  @Test
  void takesTheNamesThatSparkTakes() throws Exception {
    Bucket bucket = testbed.bucket("local-marker");
    bucket.put("in/_day=1/a", "line\n");
    bucket.put("in/b._COPYING_", "half\n");
    bucket.put("in_$folder$", "");

    run(Specs.paths("local-marker") + COPY, SECRET_KEY).orFail();

    assertThat(bucket.outputLines("out")).containsExactly("line");
  }

  @Test
  void wrongCredentials() throws Exception {
    Bucket bucket = testbed.bucket("local-keys");
    bucket.put("in", "line\n");

    Command.Result result = run(Specs.paths("local-keys") + COPY, "not-the-password");

    assertFailed(result, "refused access", "AWS_SECRET_ACCESS_KEY");
    assertThat(result.output()).doesNotContain("not-the-password");
    assertThat(bucket.keys("")).containsExactly("in");
  }

  @Test
  void missingBucket() throws Exception {
    assertFailed(run(Specs.paths("absent") + COPY, SECRET_KEY), "The bucket absent does not exist");
  }

  private static void assertFailed(Command.Result result, String... words) {
    assertThat(result.output()).contains(words).doesNotContain("Exception", "\tat ");
    assertThat(result.exitCode()).isEqualTo(1);
  }

  private Command.Result run(String spec, String secretKey) throws IOException {
    String storage = "storage: {endpoint: '" + testbed.s3Endpoint() + "'}\n";
    Path job =
        Files.writeString(
            directory.resolve("job.yaml"), Testbed.jobYaml("default", "local", storage + spec));
    return Command.kmr(
        List.of(
            "AWS_SESSION_TOKEN=",
            "AWS_ACCESS_KEY_ID=minioadmin",
            "AWS_SECRET_ACCESS_KEY=" + secretKey),
        List.of("run", job.toString()));
  }
}
