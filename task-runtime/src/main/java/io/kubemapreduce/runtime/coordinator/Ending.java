package io.kubemapreduce.runtime.coordinator;

import static com.google.common.base.Preconditions.checkState;

import io.kubemapreduce.crds.sync.Progress;
import io.kubemapreduce.runtime.coordinator.core.Entry;
import io.kubemapreduce.runtime.coordinator.core.Ledger;
import io.kubemapreduce.runtime.coordinator.core.Policy;
import io.kubemapreduce.runtime.output.OutputFolder;
import io.kubemapreduce.runtime.storage.CommitConflictException;
import io.kubemapreduce.runtime.task.Causes;
import io.kubemapreduce.runtime.task.FatalException;
import java.io.IOException;
import java.util.List;

/**
 * Takes a job whose tasks are over to its end: the commit, or the clean-up after a failure.
 *
 * <p>It goes by the journal alone, and each step may be repeated. So a successor, or the next job
 * to the same output, simply starts from the top, even while another is at it. The journal decides
 * between them: files appear only after {@link Entry.Claimed}, and are taken back only after {@link
 * Entry.JobFailed}.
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
    if (ledger.isClaimed() && output.hasClaimedOtherThan(ledger.winners())) {
      throw Ledger.damaged("its files are not those of the job's claim");
    }
    if (ledger.failure().isEmpty()) {
      ledger = commit(ledger);
    }
    Progress result =
        ledger.failure().isPresent()
            ? tasks.failed(ledger.failure().get())
            : tasks.succeeded().withMessage(ledger.advice());
    try {
      output.abort(ledger.losers());
    } catch (FatalException e) {
      result = withNote(result, "Uploads that it did not use stay hidden in the store", e);
    }
    try {
      if (ledger.failure().isPresent() && ledger.isClaimed()) {
        output.withdraw(ledger.winners());
      }
      return tidyUp(output, journal, journal.close(result));
    } catch (FatalException e) {
      return withNote(result, "The next job to its output clears what it leaves there", e);
    }
  }

  /**
   * Deletes what a job that has a history needs no more. It follows the history, so that whatever a
   * replaced coordinator adds is seen either here or by that one. The claim goes last, since it is
   * what sends the next job here.
   */
  static Progress tidyUp(OutputFolder output, Journal journal, Progress result) throws IOException {
    try {
      journal.discard();
      output.release();
      return result;
    } catch (FatalException e) {
      return withNote(
          result,
          "Its working files stay in " + output.location().child(OutputFolder.PRIVATE_FOLDER),
          e);
    }
  }

  private Ledger commit(Ledger committing) throws IOException {
    try {
      Ledger ledger = committing.isClaimed() ? committing : record(claim(committing));
      return ledger.failure().isPresent() ? ledger : publish(ledger);
    } catch (FatalException e) {
      throw new FatalException(
          "The commit to %s was cut short: %s The next job to that path finishes or clears it."
              .formatted(output.location(), Causes.describe(e)),
          e);
    }
  }

  private Entry claim(Ledger ledger) throws IOException {
    try {
      output.claim(ledger.winners());
    } catch (FatalException e) {
      return new Entry.JobFailed(Causes.describe(e));
    }
    return new Entry.Claimed();
  }

  private Ledger publish(Ledger ledger) throws IOException {
    try {
      output.publish(ledger.winners(), ledger.counters());
      return ledger;
    } catch (CommitConflictException e) {
      return record(new Entry.JobFailed(Causes.describe(e)));
    }
  }

  private Ledger record(Entry entry) throws IOException {
    journal.append(List.of(entry));
    return Ledger.replay(journal.entries(), policy);
  }

  /** A refused clean-up changes nothing about how the job has ended. */
  private static Progress withNote(Progress result, String whatStays, FatalException cause) {
    return result.withMessage(
        (result.message() + " " + whatStays + ": " + Causes.describe(cause)).strip());
  }
}
