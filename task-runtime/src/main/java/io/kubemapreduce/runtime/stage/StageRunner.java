package io.kubemapreduce.runtime.stage;

import io.kubemapreduce.crds.sync.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Runs a driver's stages, one at a time. */
public interface StageRunner {
  /**
   * Returns the stage's last status. The listener hears the earlier ones. An interrupt stops the
   * stage.
   */
  Progress run(Stage stage, Path bundle, Consumer<Progress> listener)
      throws IOException, InterruptedException;
}
