package io.kubemapreduce.runtime.runner.hadoop;

import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Runs a driver's stages, one at a time. */
public interface StageRunner {
  /**
   * Returns the stage's last status. The listener hears the earlier ones. An interrupt stops the
   * stage.
   */
  Progress run(HadoopSubmission stage, Path bundle, Consumer<Progress> listener)
      throws IOException, InterruptedException;
}
