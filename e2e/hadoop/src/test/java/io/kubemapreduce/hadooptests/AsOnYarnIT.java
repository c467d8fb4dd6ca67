package io.kubemapreduce.hadooptests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** kmr gives YARN's answers. */
class AsOnYarnIT extends AsOnYarn {
  @Override
  Side.Started start(Path root, List<String> arguments) throws IOException {
    side = Side.kmr(root);
    return side.start(Stream.concat(Stream.of("hadoop", "jar"), arguments.stream()).toList());
  }

  @Test
  void whatTasksLogIsInTheLog() {
    assertThat(Comparison.logOf("probe", log))
        .contains("through log4j", "through commons-logging", "through slf4j");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hooks-mapreduce", "hooks-mapred", "parquet-mapreduce", "parquet-mapred"})
  void theEngineCommitsThePartsUnderAJobsOwnCommitter(String name) {
    assertThat(side.directory.resolve(name).resolve("_SUCCESS")).content().contains("part-");
  }
}
