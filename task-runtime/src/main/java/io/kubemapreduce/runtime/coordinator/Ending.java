package io.kubemapreduce.runtime.coordinator;

import static com.google.common.base.Preconditions.checkState;

import io.kubemapreduce.crds.sync.Progress;
import io.kubemapreduce.runtime.coordinator.core.Entry;
import io.kubemapreduce.runtime.coordinator.core.Ledger;
import io.kubemapreduce.runtime.coordinator.core.Policy;
import io.kubemapreduce.runtime.output.OutputFolder;
import io.kubemapreduce.runtime.task.Causes;
import io.kubemapreduce.runtime.task.FatalException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Takes a job whose tasks are over to its end: the commit, or the clean-up after a failure.
 *
 * <p>It goes by the journal alone, and each step may be repeated, so a successor simply starts from
 * the top. It touches the output only after a write to the journal has shown that no successor
 * exists.
 */
final class Ending {
  private final OutputFolder output;
  private final Journal journal;
  private final Policy policy;

  Ending(OutputFolder output, Journal journal, Policy policy) {
    this.output = output;
    this.journal = journal;
    this.policy = policy;
  }

  /** Returns the job's last status, given the progress of its tasks. */
  Progress run(Progress tasks) throws IOException {
    Ledger ledger = Ledger.replay(journal.entries(), policy);
    checkState(ledger.isClosed(), "the job is still running");
    if (ledger.failure().isEmpty() && !ledger.isClaimed()) {
      ledger = record(claim(ledger));
    }
    if (ledger.failure().isEmpty()) {
      try {
        output.publish(ledger.winners(), ledger.counters());
      } catch (FatalException e) {
        ledger =
            record(new Entry.JobFailed(e.getMessage() + " The output is incomplete; delete it."));
      }
    }
    output.abort(ledger.losers());
    Optional<String> failure = ledger.failure();
    return journal.close(
        failure.isPresent()
            ? tasks.failed(failure.get())
            : tasks.succeeded().withMessage(ledger.advice()));
  }

  private Entry claim(Ledger ledger) throws IOException {
    try {
      output.claim(ledger.winners());
    } catch (FatalException e) {
      return new Entry.JobFailed(Causes.describe(e));
    }
    return new Entry.Claimed();
  }

  private Ledger record(Entry entry) throws IOException {
    journal.append(List.of(entry));
    return Ledger.replay(journal.entries(), policy);
  }
}
