package io.kubemapreduce.runtime.coordinator;

import com.fasterxml.jackson.core.JacksonException;
import io.kubemapreduce.crds.json.Json;
import io.kubemapreduce.crds.sync.Progress;
import io.kubemapreduce.runtime.coordinator.core.Entry;
import io.kubemapreduce.runtime.output.OutputFolder;
import io.kubemapreduce.runtime.storage.Location;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.task.FatalException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * A job's facts in storage: a row of numbered files, each written with a create-only put. A
 * successor's first put takes the next number, so the coordinator before it can never write again.
 */
final class Journal {
  private static final int FORMAT = 1;

  /** Another coordinator has written to the journal, and this one must stop. */
  static final class SupersededException extends IOException {
    private static final long serialVersionUID = 1;

    SupersededException() {
      super("another coordinator has taken this job over");
    }
  }

  record Page(int format, List<Entry> entries) {}

  private final Store store;
  private final Location folder;
  private final List<Entry> entries = new ArrayList<>();
  private int pages;

  /** Reads what earlier coordinators wrote. */
  Journal(OutputFolder output) throws IOException {
    store = output.store();
    folder = output.workFolder();
    Optional<Page> page = read(pageFile(pages), Page.class);
    while (page.isPresent()) {
      requireKnown(page.get().format());
      entries.addAll(page.get().entries());
      page = read(pageFile(++pages), Page.class);
    }
  }

  List<Entry> entries() {
    return Collections.unmodifiableList(entries);
  }

  void append(List<Entry> more) throws IOException {
    if (more.isEmpty()) {
      return;
    }
    if (!store.create(pageFile(pages), Json.write(new Page(FORMAT, more)))) {
      throw new SupersededException();
    }
    pages++;
    entries.addAll(more);
  }

  /** Returns how the job ended, if it has a history. */
  Optional<Progress> result() throws IOException {
    Optional<History> history = read(historyFile(), History.class);
    history.ifPresent(found -> requireKnown(found.format()));
    return history.map(History::result);
  }

  /** Replaces the journal with a history. If there is one already, its result stands. */
  Progress close(Progress result) throws IOException {
    boolean isFirst = store.create(historyFile(), Json.write(History.of(FORMAT, result, entries)));
    Progress standing = isFirst ? result : result().orElseThrow();
    // Last first, so that a crash leaves a row with no gap for the successor to find.
    while (pages > 0) {
      store.delete(pageFile(--pages));
    }
    return standing;
  }

  private <T> Optional<T> read(Location file, Class<T> type) throws IOException {
    Optional<byte[]> json = store.get(file);
    try {
      return json.isEmpty() ? Optional.empty() : Optional.of(Json.read(json.get(), type));
    } catch (JacksonException e) {
      throw new FatalException(
          "The job's record " + file + " is damaged: " + e.getOriginalMessage() + ".", e);
    }
  }

  private void requireKnown(int format) {
    if (format != FORMAT) {
      throw new FatalException(
          "The job's records in "
              + folder
              + " have format "
              + format
              + ", which this release cannot read.");
    }
  }

  private Location pageFile(int number) {
    return folder.child("journal-" + number);
  }

  private Location historyFile() {
    return folder.child("history");
  }
}
