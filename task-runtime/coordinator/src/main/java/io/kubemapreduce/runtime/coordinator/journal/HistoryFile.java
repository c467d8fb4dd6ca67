package io.kubemapreduce.runtime.coordinator.journal;

import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.plan.Fingerprint;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The file {@code _kmr/UID/history}. It is written once, and from then on it alone says how the job
 * ended.
 */
public final class HistoryFile {
  public static final String NAME = OutputFolder.HISTORY;

  private final OutputFolder folder;
  private final Location file;

  public HistoryFile(OutputFolder folder) {
    this.folder = folder;
    file = folder.workFolder().child(NAME);
  }

  public boolean exists() throws IOException {
    return folder.store().stat(file).isPresent();
  }

  /** Writes it and returns the result. If there is one already, its result stands. */
  public Progress create(Progress result, List<JournalEntry> journal) throws IOException {
    return folder.store().create(file, JournalCodec.history(History.of(result, journal)))
        ? result
        : result();
  }

  /** Returns how a job that has a history ended. */
  public Progress result() throws IOException {
    JournalCodec stored =
        open()
            .orElseThrow(
                () ->
                    new FatalException(
                        "The job's record " + file + " was deleted while the job ended."));
    return stored.result();
  }

  /** Returns the job's fingerprint, for much less than it takes to read all. */
  public Optional<Fingerprint> fingerprint() throws IOException {
    return open().flatMap(JournalCodec::fingerprint);
  }

  public Optional<History> read() throws IOException {
    return open().map(this::parse);
  }

  /** Deletes all else in the job's work folder, whichever coordinator wrote it. */
  public void deleteWorkFiles() throws IOException {
    folder.deleteWorkFiles(name -> !name.equals(NAME) && !name.startsWith("."));
  }

  public void deleteWorkFilesIfEnded() throws IOException {
    if (exists()) {
      deleteWorkFiles();
    }
  }

  private Optional<JournalCodec> open() throws IOException {
    Optional<JournalCodec> stored =
        folder.store().get(file).map(json -> new JournalCodec(file, json));
    stored.ifPresent(found -> found.verify(JournalCodec.NO_CHECKSUM));
    return stored;
  }

  private History parse(JournalCodec stored) {

    Progress result = stored.result();
    if (!stored.isFormat1()) {
      return new History(result, stored.entries());
    }
    Format1 translator = new Format1(folder);
    translator.add(stored);
    return new History(result, translator.drain(result.reduces().total()));
  }
}
