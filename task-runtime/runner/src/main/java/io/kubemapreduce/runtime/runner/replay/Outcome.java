package io.kubemapreduce.runtime.runner.replay;

import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.worker.Failures;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a replayed attempt ended. */
public sealed interface Outcome {
  /** It ran to its end. */
  record Passed(TaskResult result) implements Outcome {
    public Map<String, Long> counters() {
      return result.counters().display();
    }
  }

  /** It threw, in one of its passes. */
  record Failed(TaskFailure failure, Pass pass, Throwable cause) implements Outcome {
    /** Returns words that can follow "the task failed:". */
    public String message() {
      return failure.message();
    }

    /** Returns what Java code threw, if its stack trace says more than the message. */
    public @Nullable Throwable thrown() {
      return Failures.traceOf(cause);
    }
  }
}
