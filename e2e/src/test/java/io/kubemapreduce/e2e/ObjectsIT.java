package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobStatus;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.e2e.cluster.TestbedExtension;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Jobs read buckets as people really fill them. */
@ExtendWith(TestbedExtension.class)
class ObjectsIT {
  @Test
  void fiveThousandSmallObjectsBecomeAFewMaps(Testbed testbed) throws Exception {
    Corpus corpus = new Corpus(4);
    Bucket bucket = testbed.bucket("small");
    for (int i = 0; i < 5_000; i++) {
      bucket.put("in/" + i, corpus.next(1));
    }

    JobStatus status =
        testbed
            .apply("small", Testbed.STORAGE + Specs.paths("small") + Specs.WORD_COUNT)
            .awaitSuccess();

    assertThat(bucket.outputLines("out")).isEqualTo(corpus.wordCounts());
    assertThat(status.counters()).containsEntry("MAP_INPUT_RECORDS", 5_000L);
    assertThat(status.maps().total()).isBetween(1, 10);
  }

  @Test
  void readsEveryNameInTheFolderAndNothingElse(Testbed testbed) throws Exception {
    List<String> names =
        List.of(
            "a b", "a+b", "a%20b", "100%", "09:30:00", "day=1 +2/x", "отчёт", "日本語/ログ", "تقرير");
    Bucket bucket = testbed.bucket("names");
    for (String name : names) {
      bucket.put("in/" + name, name + "\n");
    }
    for (String marker : List.of("in/", "in/empty/", "in/日本語/")) {
      bucket.put(marker, "");
    }
    bucket.put("in-old/a", "a neighbour\n");
    bucket.put("input", "a neighbour\n");

    // This prints a line for an empty object too, so a marker that was read would show.
    testbed
        .apply(
            "names",
            Testbed.STORAGE
                + Specs.paths("names")
                + """
        streaming: {mapper: 'echo "$KMR_INPUT_FILE holds $(cat)"'}
        """)
        .awaitSuccess();

    assertThat(bucket.outputLines("out"))
        .containsExactlyInAnyOrderElementsOf(
            names.stream().map(name -> "s3://names/in/" + name + " holds " + name).toList());
  }

  @Test
  void zstdInNamedOutputsIsInputForTheNextJob(Testbed testbed) throws Exception {
    testbed.createNamespace("chain");
    Bucket bucket = testbed.bucket("chain");
    bucket.put("in", "1950\tharbour\t0.1\n1951\tharbour\t0.2\n1951\tuplands\t7\n");

    testbed
        .apply(
            "chain",
            "first",
            Testbed.STORAGE
                + """
        input: {paths: ['s3://chain/in']}
        streaming: {mapper: cat, namedOutputs: true}
        output: {path: 's3://chain/years', compression: zstd}
        """)
        .awaitSuccess();
    testbed
        .apply(
            "chain",
            "second",
            Testbed.STORAGE
                + """
        input: {paths: ['s3://chain/years']}
        streaming: {mapper: cat, aggregate: sum}
        output: {path: 's3://chain/out'}
        """)
        .awaitSuccess();

    for (String year : List.of("1950", "1951")) {
      assertThat(bucket.readBytes("years/" + year + "/part-r-00000.zst"))
          .as("zstd's magic number")
          .startsWith(0x28, 0xB5, 0x2F, 0xFD);
    }
    assertThat(bucket.outputLines("out")).containsExactly("harbour\t0.3", "uplands\t7");
  }
}
