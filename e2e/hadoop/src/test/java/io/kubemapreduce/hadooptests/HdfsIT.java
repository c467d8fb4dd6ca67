package io.kubemapreduce.hadooptests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.file.Split;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.examples.MultiFileWordCount;
import org.apache.hadoop.examples.WordMean;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.streaming.StreamJob;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that read and write a real HDFS. */
class HdfsIT {
  private static final int BLOCK_BYTES = 1024;
  private static final String INPUT = "river road\nriver\n".repeat(180);

  @TempDir private static File root;
  private static Hdfs hdfs;

  @BeforeAll
  static void start() throws Exception {
    hdfs = new Hdfs(root.toPath().resolve("hdfs"));
    try (OutputStream out =
        hdfs.files.create(new Path("/words/a"), false, 4096, (short) 1, BLOCK_BYTES)) {
      out.write(INPUT.getBytes(UTF_8));
    }
  }

  @AfterAll
  static void stop() throws IOException {
    hdfs.close();
  }

  @Test
  void bothApisReadAndCommitThere() throws Exception {
    Programs programs = new Programs();
    programs.add("jar", MultiFileWordCount.class, hdfs.url() + "/words " + hdfs.url() + "/jar");
    programs.add(
        "streaming",
        StreamJob.class,
        List.of(
            "-fs",
            hdfs.url(),
            "-input",
            "/words",
            "-output",
            "/streaming",
            "-mapper",
            "cat",
            "-reducer",
            "uniq"));
    Side kmr = Side.kmr(root.toPath());

    Side.Started run =
        kmr.start(
            Stream.concat(Stream.of("hadoop", "jar"), programs.pack(root.toPath()).stream())
                .toList());
    run.await();

    assertThat(List.of(kmr.endOf("jar"), kmr.endOf("streaming")))
        .as("%s", run.log())
        .containsOnly("exit 0");
    assertThat(read("/jar"))
        .isEqualTo(Map.of("_SUCCESS", "", "part-r-00000", "river\t360\nroad\t180\n"));
    assertThat(read("/streaming"))
        .isEqualTo(Map.of("_SUCCESS", "", "part-00000", "river\t\nriver road\t\n"));
  }

  @Test
  void eachBlocksHostReachesTheStage() throws Exception {
    Programs programs = new Programs();
    programs.add(root + "/jar", WordMean.class, hdfs.url() + "/words " + hdfs.url() + "/unused-1");
    programs.add(
        root + "/streaming",
        StreamJob.class,
        "-mapper cat -input " + hdfs.url() + "/words -output " + hdfs.url() + "/unused-2");

    assertThat(Submissions.of(programs.pack(root.toPath())))
        .hasSize(2)
        .allSatisfy(
            stage ->
                assertThat(stage.splits())
                    .hasSize(INPUT.length() / BLOCK_BYTES + 1)
                    .extracting(Split::holders)
                    .containsOnly(List.of(Hdfs.DATA_HOST)));
  }

  private static Map<String, String> read(String folder) throws IOException {
    Map<String, String> files = new TreeMap<>();
    for (FileStatus file : hdfs.files.listStatus(new Path(folder))) {
      try (InputStream in = hdfs.files.open(file.getPath())) {
        files.put(file.getPath().getName(), new String(in.readAllBytes(), UTF_8));
      }
    }
    return files;
  }
}
