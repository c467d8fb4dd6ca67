package io.kubemapreduce.runtime.coordinator;

import io.kubemapreduce.crds.job.Phase;
import io.kubemapreduce.crds.sync.Progress;
import io.kubemapreduce.runtime.coordinator.core.Entry;
import io.kubemapreduce.runtime.coordinator.core.Policy;
import io.kubemapreduce.runtime.input.Split;
import io.kubemapreduce.runtime.output.OutputFolder;
import io.kubemapreduce.runtime.task.Causes;
import io.kubemapreduce.runtime.task.FatalException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One coordinator's steps in storage: it takes the journal over, has the tasks run, and ends the
 * job. It may die at any of them.
 */
final class Tenure {
  /** The parts that take time and talk to others. */
  interface Work {
    List<Split> plan() throws IOException;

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

  Tenure(OutputFolder output, Policy policy, Work work) {
    this.output = output;
    this.policy = policy;
    this.work = work;
    journal = new Journal(output);
  }

  /**
   * Returns the job's last status.
   *
   * @throws IOException if this coordinator cannot go on, though a successor might
   */
  Progress run(Entry.Started start) throws IOException {
    try {
      return serve(start);
    } catch (Journal.SupersededException e) {
      if (!journal.hasEnded()) {
        throw e;
      }
      return tidyUp(journal.result());
    } catch (FatalException e) {
      return work.progress().failed(Causes.describe(e));
    }
  }

  private Progress serve(Entry.Started start) throws IOException {
    boolean hasEnded;
    try {
      hasEnded = journal.hasEnded();
    } catch (IOException e) {
      // A store that has never answered is most likely misnamed, which no successor can mend.
      return cannotStart(e);
    }
    if (!hasEnded) {
      journal.read();
    }
    // A predecessor may have ended the job meanwhile, and deleted some of the pages.
    if (hasEnded || journal.hasEnded()) {
      return tidyUp(journal.result());
    }
    List<Entry> opening = new ArrayList<>(List.of(start));
    if (journal.entries().isEmpty()) {
      try {
        output.requireEmpty();
        opening.add(new Entry.Planned(work.plan()));
      } catch (IOException e) {
        return cannotStart(e);
      }
    }
    journal.append(opening);
    work.runTasks(journal);
    return tidyUp(new Ending(output, journal, policy).run(work.progress()));
  }

  /**
   * Follows the history, so that whatever a replaced coordinator adds is seen either here or by
   * that one.
   */
  private Progress tidyUp(Progress result) throws IOException {
    output.release();
    journal.discard();
    return result;
  }

  private static Progress cannotStart(IOException cause) {
    return Progress.of(Phase.FAILED, "The job cannot start: " + Causes.describe(cause) + ".");
  }
}
