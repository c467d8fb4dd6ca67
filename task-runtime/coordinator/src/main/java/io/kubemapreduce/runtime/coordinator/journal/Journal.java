package io.kubemapreduce.runtime.coordinator.journal;

import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * A job's facts in storage: a row of numbered files, each written with a create-only put. A
 * successor's first put takes the next number, so the coordinator before it can never write again.
 * When the job ends, its history takes the place of the row, and stops every writer.
 */
public final class Journal {
  private static final String PAGE_PREFIX = "journal-";

  /**
   * Another coordinator has written to the journal or has ended the job, and this one must stop.
   */
  public static final class SupersededException extends IOException {
    private static final long serialVersionUID = 1;

    SupersededException() {
      super("another coordinator has taken this job over, or another job has taken its output");
    }
  }

  public record Page(int format, List<JournalEntry> entries) {}

  private final OutputFolder output;
  private final Store store;
  private final Location folder;
  private final List<JournalEntry> entries = new ArrayList<>();
  private int pages;

  public Journal(OutputFolder output) {
    this.output = output;
    store = output.store();
    folder = output.workFolder();
  }

  /** Reads what earlier coordinators wrote. */
  public void read() throws IOException {
    Optional<byte[]> json = store.get(pageFile());
    while (json.isPresent()) {
      entries.addAll(JournalCodec.page(pageFile(), json.get(), output.location()));
      pages++;
      json = store.get(pageFile());
    }
  }

  /** Reads the journal and returns true, unless the job has ended. */
  public boolean readUnlessEnded() throws IOException {
    if (hasEnded()) {
      return false;
    }
    read();
    // Another coordinator may have ended the job meanwhile, and deleted some of the pages.
    return !hasEnded();
  }

  public List<JournalEntry> entries() {
    return Collections.unmodifiableList(entries);
  }

  public void append(List<JournalEntry> more) throws IOException {
    if (more.isEmpty()) {
      return;
    }
    // The put alone proves nothing once a successor has ended the job and deleted the row.
    if (!store.create(pageFile(), Json.write(new Page(JournalCodec.FORMAT, more))) || hasEnded()) {
      throw new SupersededException();
    }
    pages++;
    entries.addAll(more);
  }

  /**
   * Tries to write over the last page, which a store must refuse. If it does not, the page is left
   * with the job's failure.
   */
  public boolean canBeOverwritten(JournalEntry.JobFailed failure) throws IOException {
    return store.create(
        folder.child(PAGE_PREFIX + (pages - 1)),
        Json.write(new Page(JournalCodec.FORMAT, List.of(failure))));
  }

  public boolean hasEnded() throws IOException {
    return store.stat(historyFile()).isPresent();
  }

  /** Returns how a job that has a history ended. */
  public Progress result() throws IOException {
    return JournalCodec.result(
        historyFile(),
        store
            .get(historyFile())
            .orElseThrow(
                () ->
                    new FatalException(
                        "The job's record "
                            + historyFile()
                            + " was deleted while the job ended.")));
  }

  /** Writes the history. If there is one already, its result stands. */
  public Progress close(Progress result) throws IOException {
    return store.create(historyFile(), Json.write(History.of(JournalCodec.FORMAT, result, entries)))
        ? result
        : result();
  }

  /** Deletes all but the history of a job that has one, whichever coordinator wrote it. */
  public void discard() throws IOException {
    output.deleteWorkFiles(name -> !name.equals(Histories.FILE_NAME) && !name.startsWith("."));
  }

  public void discardIfEnded() throws IOException {
    if (hasEnded()) {
      discard();
    }
  }

  private Location pageFile() {
    return folder.child(PAGE_PREFIX + pages);
  }

  private Location historyFile() {
    return folder.child(Histories.FILE_NAME);
  }
}
