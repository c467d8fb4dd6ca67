package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Command;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What a person does with {@code kmr} on a cluster. {@link DocsIT} has the plainest cases. */
@ExtendWith(TestbedExtension.class)
class CommandLineIT {
  /** Stands for an S3 service that runs in pods, as the cluster's own MinIO does not. */
  private static final String RELAY =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: relay, labels: {app: relay}}
      spec:
        terminationGracePeriodSeconds: 0
        containers:
          - name: relay
            image: %s
            ports: [{name: s3, containerPort: 9100}]
            readinessProbe: {tcpSocket: {port: s3}, periodSeconds: 1}
            command:
              - python3
              - -c
              - |
                import socket, threading
                def pump(source, sink):
                    while data := source.recv(65536):
                        sink.sendall(data)
                    sink.shutdown(socket.SHUT_WR)
                server = socket.create_server(("", 9100))
                while True:
                    near, far = server.accept()[0], socket.create_connection(("minio.default.svc", 9000))
                    for ends in (near, far), (far, near):
                        threading.Thread(target=pump, args=ends).start()
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: relay}
      spec: {selector: {app: relay}, ports: [{port: 80, targetPort: s3}]}
      """;

  private final Testbed testbed;
  @TempDir private Path directory;

  CommandLineIT(Testbed testbed) {
    this.testbed = testbed;
  }

  @Test
  void aJarIsShippedAndTheResultReadThroughATunnel() throws Exception {
    String image = testbed.agents().get(0).getSpec().getContainers().get(0).getImage();
    testbed.kubectl().apply(RELAY.formatted(image)).orFail();
    testbed.kubectl().run("wait --for=condition=Ready --timeout=3m pod/relay").orFail();
    Bucket bucket = testbed.bucket("cli-jar");
    bucket.put("in", "b a b\n");
    Files.copy(
        Command.ROOT.resolve("cli/target/jobs/kmr-examples.jar"), directory.resolve("mine.jar"));
    String job =
        write(
            "cli-jar",
            """
            storage: {endpoint: 'http://relay.default.svc', credentialsSecret: minio}
            input: {paths: ['s3://cli-jar/in']}
            java: {class: io.kubemapreduce.examples.WordCount, jars: [mine.jar]}
            output: {path: 's3://cli-jar/out', compression: gzip}
            """);
    List<String> noEndpoint =
        testbed.environment().stream().filter(variable -> !variable.startsWith("AWS")).toList();

    assertThat(Command.kmr(noEndpoint, List.of("submit", job)).orFail())
        .contains("Uploading mine.jar", "maps 1/1  reduces 1/1")
        .doesNotContain("\033", "minioadmin");

    assertThat(bucket.keys("_kmr/files/")).singleElement().asString().endsWith("/mine.jar");
    assertThat(Command.kmr(noEndpoint, List.of("cat", "cli-jar")).orFail())
        .isEqualTo("a\t1\nb\t2\n");
  }

  @Test
  void aDirectoryIsShippedWithItsLinks() throws Exception {
    Bucket bucket = testbed.bucket("cli-directory");
    bucket.put("in", "line\n");
    Path pkg = Files.createDirectory(directory.resolve("pkg"));
    Files.writeString(pkg.resolve("__init__.py"), "WORD = 'shipped'\n");
    Files.createSymbolicLink(pkg.resolve("python"), Path.of("/usr/bin/python3"));
    String job =
        write(
            "cli-directory",
            Testbed.STORAGE
                + """
                input: {paths: ['s3://cli-directory/in']}
                streaming: {mapper: "pkg/python -c 'import pkg; print(pkg.WORD)'"}
                files: [{name: pkg, from: pkg}]
                output: {path: 's3://cli-directory/out'}
                """);

    kmr("submit", job).orFail();

    assertThat(bucket.outputLines("out")).containsExactly("shipped");
    assertThat(bucket.keys("_kmr/files/")).singleElement().asString().endsWith("/pkg.tar.gz");
  }

  @Test
  void oneCommandLeadsFromAFailedJobToItsCauseAndAnotherRunsItAgain() throws Exception {
    Bucket bucket = testbed.bucket("cli-failed");
    bucket.put("in/good", "4\n");
    bucket.put("in/bad", "0\n");
    Files.writeString(
        directory.resolve("invert.py"),
        "import sys\nfor line in sys.stdin:\n    print(1 / int(line))\n");
    String job =
        write(
            "cli-failed",
            Testbed.STORAGE
                + """
                input: {paths: ['s3://cli-failed/in'], splitSize: 2}
                streaming: {mapper: python3 invert.py}
                files: [{name: invert.py, from: invert.py}]
                map: {parallelism: 1}
                reduce: {partitions: 0}
                output: {path: 's3://cli-failed/out'}
                maxAttempts: 2
                """);

    assertEnds(1, kmr("submit", job), "kmr logs cli-failed --failed");
    assertThat(kmr("logs", "cli-failed", "--failed").orFail())
        .contains("s3://cli-failed/in/bad", "print(1 / int(line))", "ZeroDivisionError")
        .doesNotContain("in/good");
    assertEnds(1, kmr("cat", "cli-failed"), "its phase is Failed");

    bucket.put("in/bad", "2\n");
    kmr("rerun", "cli-failed").orFail();
    assertThat(bucket.outputLines("out")).containsExactly("0.5", "0.25");

    assertEnds(1, kmr("submit", job), "already exists", "--replace");
    Files.writeString(directory.resolve("invert.py"), "print('mended')\n");
    kmr("submit", job, "--replace", "--output", "s3://cli-failed/mended").orFail();
    assertThat(bucket.outputLines("mended")).containsExactly("mended", "mended");
  }

  @Test
  @Tag("extended")
  void anIncrementalJobIsSubmittedOnceAndRunAgainByItsName() throws Exception {
    Bucket bucket = testbed.bucket("cli-nightly");
    bucket.put("in/march/1", "a\n");
    String job =
        write(
            "cli-nightly",
            Testbed.STORAGE
                + """
        incremental: true
        input: {paths: ['s3://cli-nightly/in/$(MONTH)'], splitSize: 2}
        steps:
        - {name: lines, streaming: {mapper: cat}, output: {path: 's3://cli-nightly/lines'}}
        - {name: counts, streaming: {mapper: cat, aggregate: count}}
        output: {path: 's3://cli-nightly/$(MONTH)'}
        """);

    assertThat(kmr("submit", job, "-p", "MONTH=march", "--overwrite").orFail())
        .contains("Reused 0 of", "The result is in s3://cli-nightly/march");
    bucket.put("in/march/2", "b\n");
    assertThat(kmr("rerun", "cli-nightly").orFail()).contains("Reused 1 of");
    assertEnds(1, kmr("cat", "cli-nightly"), "replaced", "cli-nightly-rerun-1");

    assertThat(kmr("rerun", "cli-nightly").orFail()).contains("no task ran", "Reused 2 of");
    assertThat(testbed.job("default", "cli-nightly-rerun-2").pods("map")).isEmpty();
    assertThat(kmr("cat", "cli-nightly-rerun-2").orFail()).isEqualTo("a\t1\nb\t1\n");
    assertThat(bucket.outputLines("lines")).containsExactly("a", "b");
  }

  @Test
  void aJobIsSuspendedAndResumedInItsNamespace() throws Exception {
    testbed.createNamespace("cli");
    GatedJob gated = new GatedJob(testbed, "cli-paused", "map-00001");
    AppliedJob job = gated.start("cli", "paused", "{}");
    gated.awaitHeld("map-00001");

    assertEnds(1, kmr("suspend", "paused"), "The namespace default has no job paused");
    kmr("-n", "cli", "suspend", "paused").orFail();
    job.awaitStatus(status -> status.phase() == Phase.SUSPENDED);
    gated.release("map-00001");
    kmr("resume", "paused", "-n", "cli", "--follow").orFail();

    gated.assertCountsAreRight();
  }

  @Test
  void aPipelineWithAMistakeCreatesNothing() throws Exception {
    String spec =
        Testbed.STORAGE
            + "input: {paths: ['s3://b/in']}\nstreaming: {mapper: cat}\noutput: {path: %s}\n";
    Path file = Path.of(write("cli-first", spec.formatted("'s3://b/out'")));
    Files.writeString(
        file,
        "---\n" + Testbed.jobYaml("default", "cli-second", spec.formatted("out")),
        StandardOpenOption.APPEND);

    assertEnds(2, kmr("submit", file.toString()), "spec.output.path");
    assertThat(testbed.kubectl().run("get mrj cli-first").output()).contains("NotFound");
  }

  @Test
  void theDoctorSaysHowToMakeAMissingSecret() throws Exception {
    String job =
        write(
            "cli-doctor",
            Testbed.storageWith("absent")
                + "input: {paths: ['s3://b/in']}\nstreaming: {mapper: cat}\noutput: {path: 's3://b/out'}\n");

    assertEnds(
        1,
        kmr("doctor", job),
        "ok       operator",
        "ok       agents",
        "problem  storage",
        "create secret generic absent");
  }

  private String write(String name, String spec) throws IOException {
    return Files.writeString(directory.resolve("job.yaml"), Testbed.jobYaml("default", name, spec))
        .toString();
  }

  private Command.Result kmr(String... arguments) {
    return Command.kmr(testbed.environment(), List.of(arguments));
  }

  private static void assertEnds(int exitCode, Command.Result result, String... words) {
    assertThat(result.output()).contains(words);
    assertThat(result.exitCode()).isEqualTo(exitCode);
  }
}
