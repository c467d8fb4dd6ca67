package io.kubemapreduce.runtime.coordinator.lifecycle;

import io.kubemapreduce.runtime.coordinator.journal.Journal;
import io.kubemapreduce.runtime.coordinator.state.JobState;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.coordinator.state.Policy;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One coordinator's steps in storage: it takes the journal over, has the tasks run, and ends the
 * job. It may die at any of them.
 */
public final class JobLifecycle {
  /** The parts that take time and talk to others. */
  public interface Work {
    /** Returns the facts that the job's journal begins with, one of which is its plan. */
    List<JournalEntry> plan() throws IOException;

    /**
     * Goes on from the journal, and writes to it, until the job has come to its commit or has
     * failed.
     */
    void runTasks(Journal journal) throws IOException;

    Progress progress();
  }

  private final OutputFolder output;
  private final Journal journal;
  private final Policy policy;
  private final Work work;
  private final Recovery recovery;

  public JobLifecycle(OutputFolder output, Policy policy, Work work) {
    this.output = output;
    this.policy = policy;
    this.work = work;
    journal = new Journal(output);
    recovery = new Recovery(output);
  }

  /**
   * Returns the job's last status.
   *
   * @throws IOException if this coordinator cannot go on, though a successor might
   */
  public Progress run(JournalEntry.Started start) throws IOException {
    try {
      Progress result = resultOf(start);
      if (result.phase() == Phase.SUCCEEDED) {
        recovery.endRivals();
      }
      return result;
    } catch (FatalException e) {
      return work.progress().failed(Causes.describe(e));
    }
  }

  private Progress resultOf(JournalEntry.Started start) throws IOException {
    try {
      return serve(start);
    } catch (Journal.SupersededException e) {
      if (!journal.hasEnded()) {
        throw e;
      }
      return JobFinalizer.tidyUp(output, journal, journal.result());
    }
  }

  private Progress serve(JournalEntry.Started start) throws IOException {
    try {
      journal.hasEnded();
    } catch (IOException e) {
      // A store that has never answered is most likely misnamed, which no successor can mend.
      return cannotStart(e);
    }
    if (!journal.readUnlessEnded()) {
      return JobFinalizer.tidyUp(output, journal, journal.result());
    }
    recovery.clearLeftovers();
    List<JournalEntry> opening = new ArrayList<>(List.of(start));
    if (journal.entries().isEmpty()) {
      recovery.requireFreeOutput();
      try {
        opening.addAll(work.plan());
      } catch (IOException e) {
        return cannotStart(e);
      }
    }
    journal.append(opening);
    Closeable lock = output.store().lock(output.workFolder());
    try (lock) {
      return runToEnd();
    } finally {
      Recovery.clearIfAbandoned(output);
    }
  }

  private Progress runToEnd() throws IOException {
    Optional<JournalEntry.JobFailed> refusal = refusalOfWork();
    if (refusal.isPresent()) {
      journal.append(List.of(refusal.get()));
    } else {
      work.runTasks(journal);
    }
    return new JobFinalizer(output, journal, policy).run(work.progress());
  }

  /** Returns why the tasks that are left would run in vain. */
  private Optional<JournalEntry.JobFailed> refusalOfWork() throws IOException {
    if (JobState.replay(journal.entries(), policy).isClosed()) {
      return Optional.empty();
    }
    JournalEntry.JobFailed unfenced =
        new JournalEntry.JobFailed(
            "The store of %s ignores If-None-Match, without which an output cannot be written exactly once. Use a store that has conditional writes."
                .formatted(output.location()));
    if (journal.canBeOverwritten(unfenced)) {
      return Optional.of(unfenced);
    }
    // While the job was planned, a successor may have found the output taken, and no journal to
    // end.
    try {
      recovery.requireFreeOutput();
      return Optional.empty();
    } catch (FatalException e) {
      return Optional.of(new JournalEntry.JobFailed(Causes.describe(e)));
    }
  }

  private static Progress cannotStart(IOException cause) {
    return Progress.of(Phase.FAILED, "The job cannot start: " + Causes.describe(cause) + ".");
  }
}
