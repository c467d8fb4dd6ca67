package io.kubemapreduce.runtime.storage.commit;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.file.Upload;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The maps' outputs that an incremental job keeps in its output folder, as {@code
 * _kmr/kept/SPLIT/KEY}. Each is only a saving, so any job may add or delete one at any time.
 */
public record KeptOutputs(OutputFolder output) {
  static final String FOLDER = "kept";

  /** Returns the names of the splits that have any. */
  public Set<String> splits() throws IOException {
    return output.store().children(top(), "", any -> true).folders().stream()
        .map(Location::name)
        .collect(Collectors.toSet());
  }

  /** Returns those that runs have kept of one split. */
  public List<StoredFile> of(String split) throws IOException {
    return output.store().children(top().child(split), "", any -> true).files();
  }

  public InputStream open(StoredFile kept) throws IOException {
    return output.store().read(kept, 0, kept.size());
  }

  /** Takes a name of the form {@code SPLIT/KEY}. */
  public Upload begin(String name) throws IOException {
    return output.store().begin(top().child(name), output.workFolder());
  }

  /** Returns all but those with these names. */
  public List<StoredFile> otherThan(Set<String> names) throws IOException {
    List<StoredFile> others = new ArrayList<>();
    output.store().walk(top(), any -> true, others::add);
    others.removeIf(file -> names.contains(top().pathTo(file.location())));
    return others;
  }

  private Location top() {
    return output.location().child(OutputFolder.PRIVATE_FOLDER).child(FOLDER);
  }
}
