package io.kubemapreduce.e2e;

import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Hadoop's examples jar, as published, with a bucket for its files. */
final class HadoopExamples {
  private final Testbed testbed;
  private final String name;
  private final Bucket bucket;

  /** The name is the bucket's, and begins those of the jobs. */
  HadoopExamples(Testbed testbed, String name) throws Exception {
    this.testbed = testbed;
    this.name = name;
    bucket = testbed.bucket(name);
    URL example = getClass().getResource("/org/apache/hadoop/examples/WordCount.class");
    URL jar = ((JarURLConnection) example.openConnection()).getJarFileURL();
    bucket.put("examples.jar", Files.readAllBytes(Path.of(jar.toURI())));
  }

  Bucket bucket() {
    return bucket;
  }

  /** Takes the words that follow {@code hadoop jar JAR}, where {@code ~} stands for the bucket. */
  AppliedJob start(String command) {
    return start(command, "");
  }

  AppliedJob start(String command, String moreSpec) {
    List<String> words = List.of(command.replace("~", "s3a://" + name).split(" "));
    String hadoop =
        "hadoop: {jar: 's3://%s/examples.jar', args: ['%s']}\n"
            .formatted(name, String.join("', '", words));
    return testbed.apply(name + "-" + words.get(0), Testbed.STORAGE + hadoop + moreSpec);
  }
}
