package io.kubemapreduce.crds.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class GeneratedCrdTest {
  private static final String GENERATED = "crds/target/crd/mapreducejobs.kubemapreduce.io-v1.yml";
  private static final String CHECKED_IN = "deploy/crd/mapreducejobs.yaml";
  private static final Path ROOT = Path.of("..");

  @Test
  void checkedInFileMatchesTheModel() {
    assertThat(ROOT.resolve(CHECKED_IN))
        .as("The model has changed. Refresh the CRD with: cp %s %s", GENERATED, CHECKED_IN)
        .hasSameTextualContentAs(ROOT.resolve(GENERATED));
  }
}
