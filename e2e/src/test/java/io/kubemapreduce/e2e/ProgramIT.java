package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.TaskCounts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A user's own code runs with no image to build. */
@ExtendWith(TestbedExtension.class)
class ProgramIT {
  @Test
  void aJarFromS3RunsUnderRestrictedPodSecurity(Testbed testbed) throws Exception {
    testbed.createNamespace("restricted");
    Bucket bucket = testbed.bucket("own-jar");
    bucket.put("job.jar", jarOf(LongLines.class));
    bucket.put("in", "a\nlonger line\nabc\nb\n");

    JobStatus status =
        testbed
            .apply(
                "restricted",
                "own-jar",
                Testbed.STORAGE
                    + Specs.paths("own-jar")
                    + """
        java: {class: %s, jars: ['s3://own-jar/job.jar']}
        parameters: {MIN_LENGTH: "2"}
        """
                        .formatted(LongLines.class.getName()))
            .awaitSuccess();

    assertThat(bucket.outputLines("out")).containsExactly("3\t14", "11\t2");
    assertThat(status.counters()).containsEntry("lines.short", 2L);
  }

  @Test
  void aScriptGetsItsFilesAndParametersAndASecondAttempt(Testbed testbed) throws Exception {
    Bucket bucket = testbed.bucket("own-script");
    bucket.put("in", "input\n");
    bucket.put("table.txt", "from S3\n");
    testbed
        .kubectl()
        .apply(
            """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: own-script}
        data:
          map.py: |
            #!/usr/bin/env python3
            import os, sys
            if not os.path.exists("/tmp/tried"):
                open("/tmp/tried", "w")
                sys.exit("the first attempt fails")
            print(sys.stdin.read() + open("inline.txt").read() + open("table.txt").read() + os.environ["WORDS"])
        """)
        .orFail();

    JobStatus status =
        testbed
            .apply(
                "own-script",
                Testbed.STORAGE
                    + Specs.paths("own-script")
                    + """
        streaming: {mapper: ./map.py}
        files:
          - {configMap: own-script}
          - {name: inline.txt, content: "from the spec\\n"}
          - {name: table.txt, from: 's3://own-script/table.txt'}
        parameters: {WORDS: '$(KMR_NODE) stays text'}
        reduce: {partitions: 0}
        """)
            .awaitSuccess();

    assertThat(bucket.outputLines("out"))
        .containsExactly("input", "from the spec", "from S3", "$(KMR_NODE) stays text");
    assertThat(status.maps()).isEqualTo(new TaskCounts(1, 0, 1, 1));
  }

  @Test
  void aPrefixIsAPackageAndAScriptsOwnFilesAreCommitted(Testbed testbed) throws Exception {
    Bucket bucket = testbed.bucket("own-files");
    bucket.put("in/a", "1\n");
    bucket.put("in/b", "2\n");
    bucket.put("pkg/__init__.py", "from ._inner.words import WORD\n");
    bucket.put("pkg/_inner/words.py", "WORD = open('pkg/.word').read()\n");
    bucket.put("pkg/.word", "shipped");
    String spec =
        Testbed.STORAGE
            + """
            input: {paths: ['s3://own-files/in'], splitSize: 2}
            files: [{name: pkg, from: 's3://own-files/pkg'}]
            streaming:
              mapper: |
                mkdir $KMR_OUTPUT_DIR/made
                python3 -c 'import pkg; print(pkg.WORD)' > $KMR_OUTPUT_DIR/made/%s
              reducer: touch $KMR_OUTPUT_DIR/blank
            output: {path: 's3://own-files/%s'}
            """;

    testbed.apply("own-files", spec.formatted("$(cat)", "out")).awaitSuccess();
    JobStatus clash =
        testbed
            .apply("own-files-clash", spec.formatted("same", "clash"))
            .awaitStatus(status -> status.phase() == Phase.FAILED);

    assertThat(bucket.read("out/made/1") + bucket.read("out/made/2"))
        .isEqualTo("shipped\nshipped\n");
    assertThat(bucket.read("out/blank")).isEmpty();
    assertThat(clash.message()).contains("map-00000", "map-00001", "clash/made/same");
    assertThat(bucket.keys("clash/made/")).isEmpty();
  }

  private static byte[] jarOf(Class<?> type) throws IOException {
    String path = type.getName().replace('.', '/') + ".class";
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JarOutputStream jar = new JarOutputStream(bytes);
        InputStream content = type.getResourceAsStream("/" + path)) {
      jar.putNextEntry(new JarEntry(path));
      content.transferTo(jar);
    }
    return bytes.toByteArray();
  }
}
