package io.kubemapreduce.runtime.storage.commit;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.storage.FileFinder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What an output folder holds, sorted by whether its marker lists it.
 *
 * @param listed the files of the result
 * @param strays the paths of the others that are visible, or are in the way of a new file. Other
 *     hidden ones are left out.
 */
record FolderContents(List<StoredFile> listed, List<String> strays) {
  private static final int MAX_NAMED_FILES = 3;

  /** Takes where the files of a new result would go. */
  static FolderContents of(
      OutputFolder output, Optional<SuccessMarker> marker, Set<Location> targets)
      throws IOException {
    Location folder = output.location();
    Set<Location> inMarker =
        marker.stream()
            .flatMap(found -> found.files().stream())
            .map(file -> folder.child(file.name()))
            .collect(Collectors.toSet());
    Set<Location> targetFolders =
        targets.stream().flatMap(target -> target.ancestors().stream()).collect(Collectors.toSet());
    Predicate<Location> isInTheWay =
        file ->
            targets.contains(file)
                || targetFolders.contains(file)
                || file.ancestors().stream().anyMatch(targets::contains);

    List<StoredFile> listed = new ArrayList<>();
    List<String> strays = new ArrayList<>();
    output.store().stat(folder).ifPresent(itself -> strays.add(folder.name()));
    output
        .store()
        .walk(
            folder,
            namesWorthALook(folder, Sets.union(inMarker, targets)),
            file -> {
              String path = folder.pathTo(file.location());
              if (inMarker.contains(file.location())) {
                listed.add(file);
              } else if (Location.namesOf(path).stream().allMatch(FileFinder::isVisible)
                  || isInTheWay.test(file.location())) {
                strays.add(path);
              }
            });
    Collections.sort(strays);
    return new FolderContents(listed, strays);
  }

  /** Names the first few strays in a clause, if there are any. */
  Optional<String> describeStrays() {
    int unnamed = strays.size() - MAX_NAMED_FILES;
    return strays.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "it holds what no job's _SUCCESS there lists: "
                + String.join(", ", Iterables.limit(strays, MAX_NAMED_FILES))
                + (unnamed > 0 ? " and " + unnamed + " more" : ""));
  }

  /** Hidden folders may hold anything, so only those on the way to a known file are entered. */
  private static Predicate<String> namesWorthALook(Location folder, Set<Location> known) {
    Set<String> names =
        known.stream()
            .flatMap(file -> Location.namesOf(folder.pathTo(file)).stream())
            .collect(Collectors.toSet());
    return name ->
        !name.equals(OutputFolder.PRIVATE_FOLDER)
            && (FileFinder.isVisible(name) || names.contains(name));
  }
}
