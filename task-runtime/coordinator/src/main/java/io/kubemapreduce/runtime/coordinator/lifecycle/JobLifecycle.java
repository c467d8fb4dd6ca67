package io.kubemapreduce.runtime.coordinator.lifecycle;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.journal.HistoryFile;
import io.kubemapreduce.runtime.coordinator.journal.Journal;
import io.kubemapreduce.runtime.coordinator.state.JobState;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.coordinator.state.StageGraph;
import io.kubemapreduce.runtime.coordinator.state.StageState;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.shuffle.OutputRelease;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One coordinator's steps in storage: it takes the journal over, and takes each submission of a
 * {@link StageSource} through its tasks to its commit. It may die at any of them.
 *
 * <p>A submission whose output holds the journal ends the job, since its history is the job's. Any
 * other leaves a {@link JournalEntry.SubmissionEnded}, and the job goes on.
 */
public final class JobLifecycle {
  /** Shows readers that a folder is unfinished, where no journal does. */
  private static final String RUNNING_FILE = "running";

  /** The parts that take time and talk to others. */
  public interface Work {
    /**
     * Goes on from the journal, and writes to it, until the submission has come to its commit or
     * has failed.
     */
    void runTasks(Journal journal) throws IOException;

    /**
     * Is told that a submission has ended while the job goes on, and what the nodes may now delete.
     */
    void submissionEnded(List<OutputRelease> releases);

    Progress progress();
  }

  private final OutputFolder home;
  private final Function<Destination, OutputFolder> folders;
  private final Work work;
  private final Journal journal;

  /** Facts that can wait for the next page. So a job that cannot be planned leaves nothing. */
  private final List<JournalEntry> unwritten = new ArrayList<>();

  private int epoch;

  /** Takes the folder that holds the journal, and a way to open those that stages write to. */
  public JobLifecycle(OutputFolder home, Function<Destination, OutputFolder> folders, Work work) {
    this.home = home;
    this.folders = folders;
    this.work = work;
    journal = new Journal(home);
  }

  /**
   * Returns the job's last status.
   *
   * @param start has the lowest epoch that this coordinator may take
   * @throws IOException if this coordinator cannot go on, though a successor might
   */
  public Progress run(JournalEntry.Started start, StageSource source) throws IOException {
    try {
      Progress result = resultOf(start, source);
      if (result.phase() == Phase.SUCCEEDED) {
        new Recovery(home).failCompetingJobs();
      }
      return result;
    } catch (FatalException e) {
      return work.progress().failed(Causes.describe(e));
    }
  }

  public int epoch() {
    return epoch;
  }

  /** Returns the submission that an earlier coordinator left unfinished, if there is one. */
  public Optional<JobState> openSubmission() {
    return journal.hasOpenSubmission()
        ? Optional.of(JobState.replay(journal.entries()))
        : Optional.empty();
  }

  /** Returns the submissions that have ended, the oldest first. */
  public List<JournalEntry.SubmissionEnded> endedSubmissions() {
    return journal.entries().stream()
        .filter(JournalEntry.SubmissionEnded.class::isInstance)
        .map(JournalEntry.SubmissionEnded.class::cast)
        .toList();
  }

  /** Whether a submission has published there, and its files are still as it wrote them. */
  public boolean isIntact(Destination output) throws IOException {
    return folders.apply(output).isIntact();
  }

  /** Stops every earlier coordinator now, and not only with the next submission. */
  public void fence() throws IOException {
    append(List.of());
  }

  /**
   * Makes a folder ready for a submission, or throws {@link FatalException} if it is taken. Returns
   * what the submission has to record of a result that it will replace.
   */
  public Optional<JournalEntry.Replacing> prepare(Destination output) throws IOException {
    OutputFolder folder = folders.apply(output);
    if (!holdsJournal(folder)) {
      new Recovery(folder).clearLeftovers();
    }
    if (output.replaces()) {
      return Optional.of(
          new JournalEntry.Replacing(
              output.folder(), new Recovery(folder).requireReplaceableOutput()));
    }
    new Recovery(folder).requireFreeOutput();
    return Optional.empty();
  }

  /** Returns what a plan's outputs hold now, once any commit in them has ended. */
  Optional<EarlierResult> earlierResult(Dataflow dataflow) throws IOException {
    List<OutputFolder> outputs = dataflow.outputs().stream().map(folders).toList();
    for (OutputFolder output : Lists.reverse(outputs)) {
      new Recovery(output).finishCommit();
    }
    return EarlierResult.in(outputs);
  }

  /** Ends a resumed job whose result is there already, and returns its last status. */
  Progress endAsDone(EarlierResult found) throws IOException {
    Progress result = found.progressAsDone();
    append(List.of(new JournalEntry.FoundDone(found.writer()), new JournalEntry.JobEnded(result)));
    return writeHistory(result);
  }

  /** Runs the submission that begins with these entries to its end, and returns its last status. */
  public Progress submit(List<JournalEntry> opening) throws IOException {
    append(opening);
    JobState state = JobState.replay(journal.entries());
    OutputFolder output = outputOf(state);
    Progress result = runToEnd(output, StepOutputs.of(state, folders), state);
    if (!holdsJournal(output)) {
      if (result.phase() == Phase.SUCCEEDED) {
        new Recovery(output).failCompetingJobs();
      }
      submissionEnded(JobState.replay(journal.entries()), result, epoch);
      fence();
    }
    return result;
  }

  /** Does the same for the open submission. */
  public Progress resume() throws IOException {
    return submit(List.of());
  }

  /**
   * Ends the open submission with no more tasks: it finishes a commit that has begun, and otherwise
   * fails.
   */
  public Progress finishOrFail(String reason) throws IOException {
    return JobState.replay(journal.entries()).isClosed()
        ? resume()
        : submit(List.of(new JournalEntry.JobFailed(reason)));
  }

  /**
   * Drops the open submission, which has not come to its commit, so that another can have its
   * output.
   */
  public void withdraw(String reason) throws IOException {
    fence();
    JobState state = JobState.replay(journal.entries());
    outputOf(state).abort(state.uploadsToAbort());
    submissionEnded(state, state.progress().failed(reason), epoch - 1);
  }

  /** Ends a job that has no open submission, and returns its last status. */
  public Progress end(Progress result) throws IOException {
    if (journal.entries().isEmpty()) {
      return result;
    }
    // Through the journal, or a replaced coordinator could end the job under its successor.
    append(List.of(new JournalEntry.JobEnded(result)));
    return writeHistory(result);
  }

  static FatalException cannotStart(IOException cause) {
    return new FatalException("The job cannot start: " + Causes.describe(cause) + ".", cause);
  }

  private Progress resultOf(JournalEntry.Started start, StageSource source) throws IOException {
    HistoryFile history = new HistoryFile(home);
    try {
      history.exists();
    } catch (IOException e) {
      // A store that has never answered is most likely misnamed, which no successor can mend.
      throw cannotStart(e);
    }
    try {
      if (!journal.readUnlessEnded()) {
        return tidyUp();
      }
      if (Iterables.getLast(journal.entries(), start) instanceof JournalEntry.JobEnded ended) {
        return writeHistory(ended.result());
      }
      epoch = Math.max(start.epoch(), JournalEntry.lastEpochIn(journal.entries()) + 1);
      unwritten.add(new JournalEntry.Started(start.instance(), start.atMillis(), epoch));
      new Recovery(home).clearLeftovers();
      return source.run(this);
    } catch (Journal.SupersededException e) {
      if (!history.exists()) {
        throw e;
      }
      return tidyUp();
    }
  }

  /** Another job may have failed this one, and that clears only the output that the two share. */
  private Progress tidyUp() throws IOException {
    Progress result = JobFinalizer.tidyUp(home);
    Optional<History> history =
        result.phase() == Phase.FAILED ? new HistoryFile(home).read() : Optional.empty();
    Optional<Dataflow> dataflow = history.flatMap(History::dataflow);
    if (dataflow.isPresent()) {
      new StepOutputs(dataflow.get(), folders).endAfter(history.orElseThrow());
    }
    return result;
  }

  private Progress writeHistory(Progress result) throws IOException {
    List<JournalEntry> entries = journal.entries();
    return JobFinalizer.tidyUp(
        home, new HistoryFile(home).create(result, entries.subList(0, entries.size() - 1)));
  }

  private Progress runToEnd(OutputFolder output, StepOutputs earlier, JobState state)
      throws IOException {
    try (Closer locks = Closer.create()) {
      for (OutputFolder folder : Iterables.concat(List.of(output), earlier.folders())) {
        locks.register(() -> Recovery.clearIfAbandoned(folder));
        locks.register(folder.store().lock(folder.workFolder()));
      }
      Optional<JournalEntry.JobFailed> refusal =
          state.isClosed() ? Optional.empty() : refusalOf(output, earlier, state);
      if (refusal.isPresent()) {
        journal.append(List.of(refusal.get()));
      } else {
        work.runTasks(journal);
      }
      earlier.end(journal, output);
      return holdsJournal(output)
          ? new JobFinalizer(output, journal).run()
          : JobFinalizer.runOnCopy(output, journal.entries());
    }
  }

  private Optional<JournalEntry.JobFailed> refusalOf(
      OutputFolder output, StepOutputs earlier, JobState state) throws IOException {
    Optional<JournalEntry.JobFailed> refusal =
        holdsJournal(output) ? refusalOfWork(state) : markRunning(output);
    for (OutputFolder folder : earlier.folders()) {
      refusal = refusal.isPresent() ? refusal : markRunning(folder);
    }
    return refusal;
  }

  /** Returns why the tasks that are left would run in vain. */
  private Optional<JournalEntry.JobFailed> refusalOfWork(JobState state) throws IOException {
    JournalEntry.JobFailed unfenced = JournalEntry.JobFailed.refusal(unfenced(home));
    if (journal.canBeOverwritten(unfenced)) {
      return Optional.of(unfenced);
    }
    // While the job was planned, a successor may have found the output taken, and no journal to
    // end.
    try {
      new Recovery(home).requireOpenTo(state);
      return Optional.empty();
    } catch (FatalException e) {
      return Optional.of(JournalEntry.JobFailed.refusal(Causes.describe(e)));
    }
  }

  /**
   * Marks the folder of a submission that the journal has, so that its end takes the mark away.
   * Returns why its tasks would run in vain.
   */
  private static Optional<JournalEntry.JobFailed> markRunning(OutputFolder output)
      throws IOException {
    Location running = output.workFolder().child(RUNNING_FILE);
    output.store().create(running, new byte[] {0});
    boolean isOverwritten = output.store().create(running, new byte[] {1});
    // A successor may have ended the submission meanwhile.
    new HistoryFile(output).deleteWorkFilesIfEnded();
    return isOverwritten
        ? Optional.of(JournalEntry.JobFailed.refusal(unfenced(output)))
        : Optional.empty();
  }

  private void submissionEnded(JobState state, Progress result, int throughEpoch) {
    StageGraph graph = state.graph();
    unwritten.add(
        new JournalEntry.SubmissionEnded(
            graph.dataflow().lastStep().program(),
            graph.dataflow().output(),
            result,
            state.totals().counters()));
    work.submissionEnded(
        graph.stages().stream()
            .filter(StageState::keepsOutput)
            .map(stage -> stage.releaseRequest(throughEpoch))
            .toList());
  }

  private void append(List<JournalEntry> entries) throws IOException {
    unwritten.addAll(entries);
    journal.append(List.copyOf(unwritten));
    unwritten.clear();
  }

  /** A job's own output is where its spec says, whatever a journal that was moved there has. */
  private OutputFolder outputOf(JobState state) {
    OutputFolder output = folders.apply(state.graph().dataflow().output());
    if (!holdsJournal(output)) {
      return output;
    }
    JobFinalizer.requireInPlace(state, home);
    return home;
  }

  private boolean holdsJournal(OutputFolder output) {
    return output.job().uid().equals(home.job().uid()) || output.location().equals(home.location());
  }

  private static String unfenced(OutputFolder output) {
    return "The store of %s ignores If-None-Match, without which an output cannot be written exactly once. Use a store that has conditional writes."
        .formatted(output.location());
  }
}
