package io.kubemapreduce.runtime.engine.sort;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyPartitionerTest {
  /** The numbers are those of Hadoop 3.5.0's Text.hashCode and HashPartitioner. */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          '', 1, 1, 1
          a, 128, 2, 128
          the, 144592, 0, 592
          Hadoop, -1253493882, 5, 766
          1950, 2439748, 3, 748
          café, 123043501, 0, 501
          日本語, 1243476185, 0, 185
          a-key-of-many-more-bytes, -920404410, 0, 238
          mapreduce, 1589614305, 6, 305
          """)
  void hashAgreesWithHadoop(String key, int hashCode, int ofSeven, int ofAThousand) {
    assertThat(partition(key, Integer.MAX_VALUE)).isEqualTo(hashCode & Integer.MAX_VALUE);
    assertThat(partition(key, 7)).isEqualTo(ofSeven);
    assertThat(partition(key, 1000)).isEqualTo(ofAThousand);
  }

  private static int partition(String key, int partitions) {
    byte[] padded = ("<" + key + ">").getBytes(UTF_8);
    return KeyPartitioner.HASH.partition(padded, 1, padded.length - 2, partitions);
  }
}
