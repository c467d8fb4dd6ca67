package io.kubemapreduce.runtime.model.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      s3://books/old/emma.txt  | S3   | books | old/emma.txt
      s3a://books/old//        | S3   | books | old
      s3://books               | S3   | books | ''
      s3://books/a b%20+?#é*   | S3   | books | a b%20+?#é*
      s3://books/a/../b        | S3   | books | a/../b
      node://logs/2024/*.log   | NODE | logs  | 2024/*.log
      /data/in/                | FILE | ''    | data/in
      /                        | FILE | ''    | ''
      in/*.txt                 | FILE | ''    | jobs/count/in/*.txt
      ./../in                  | FILE | ''    | jobs/in
      """)
  void parsesAndSurvivesJson(String text, Location.Scheme scheme, String root, String key)
      throws IOException {
    Location location = Location.parse(text, Path.of("/jobs/count"));

    assertThat(location).isEqualTo(new Location(scheme, root, key));
    assertThat(Json.read(Json.write(location), Location.class)).isEqualTo(location);
  }

  @Test
  void refusesAnotherScheme() {
    assertThatExceptionOfType(FatalException.class)
        .isThrownBy(() -> Location.parse("hdfs://books/emma.txt"))
        .withMessage("hdfs://books/emma.txt is not a path, nor an s3://, s3a:// or node:// URL.");
  }

  @Test
  void aChildIsJoinedByOneSlash() {
    Location file = Location.parse("s3://books/").child("old").child("emma.txt");

    assertThat(file).hasToString("s3://books/old/emma.txt");
    assertThat(file.name()).isEqualTo("emma.txt");
  }
}
