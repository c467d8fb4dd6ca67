package io.kubemapreduce.runtime.runner.replay;

import io.kubemapreduce.runtime.coordinator.state.StageState;
import io.kubemapreduce.runtime.coordinator.state.TaskState;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/** Makes sure that maps would read just what they read in the ended job. */
record RecordedSplits(ReplayPlan plan, Stores stores) {
  private static final int CHECKS_AT_ONCE = 16;

  /** Throws {@link FatalException} if a task's files have changed, or are out of reach. */
  void require(List<TaskState> tasks) throws IOException {
    List<Split> splits = tasks.stream().map(TaskState::split).filter(Objects::nonNull).toList();
    for (Split split : splits) {
      if (split.needsHolder()) {
        throw plan.past()
            .refusal(
                "its input, " + split + ", is in a node dataset, which only the cluster can read");
      }
    }
    Threads.forEach(
        "check",
        CHECKS_AT_ONCE,
        splits.stream()
            .flatMap(split -> split.chunks().stream())
            .map(Chunk::file)
            .distinct()
            .toList(),
        this::requireUnchanged);
  }

  /** Throws {@link FatalException} if a stage reads files, and the job had no such input. */
  void requireKnown(StageState stage) {
    if (stage.id().role() == Role.MAP && !plan.isRecorded(stage.id())) {
      Pass pass = stage.passes().get(0);
      throw plan.past()
          .refusal(
              "it needs input %d of the step %s, for which the job read no files"
                  .formatted(pass.input() + 1, pass.step()));
    }
  }

  private void requireUnchanged(InputFile file) throws IOException {
    if (!isUnchanged(file)) {
      throw plan.past()
          .refusal(
              "its input "
                  + file.location()
                  + " has been changed or deleted since the job read it");
    }
  }

  private boolean isUnchanged(InputFile file) throws IOException {
    Store store = stores.of(file.location());
    // This comes first so that a refusal of the keys is not taken for a change.
    if (store.stat(file.location()).isEmpty()) {
      return false;
    }
    StoredFile planned = file.as(file.copies().get(0));
    try {
      store.read(planned, 0, Math.min(1, file.size())).close();
      return true;
    } catch (FatalException changed) {
      return false;
    }
  }
}
