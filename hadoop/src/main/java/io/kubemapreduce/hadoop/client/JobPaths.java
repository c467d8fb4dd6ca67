package io.kubemapreduce.hadoop.client;

import io.kubemapreduce.hadoop.fs.EarlierOutputs;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.storage.FileFinder;
import io.kubemapreduce.runtime.storage.PermissionDeniedException;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.commit.OutputPlacement;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileAlreadyExistsException;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.AccessControlException;

/** Holds a job's paths to the engine's rules, going by how Hadoop reads them. */
final class JobPaths {
  /** Where MultipleInputs of each API lists its paths, as PATH;CLASS. */
  private static final List<String> MULTIPLE_INPUTS =
      List.of("mapreduce.input.multipleinputs.dir.formats", "mapred.input.dir.formats");

  /** Where CompositeInputFormat of each API has its paths, in quotes. */
  private static final List<String> JOINS = List.of("mapreduce.join.expr", "mapred.join.expr");

  private static final Pattern QUOTED = Pattern.compile("\"([^\"]+)\"");
  private static final Set<String> OWN_SCHEMES = Set.of("file", "s3", "s3a");

  private final JobConf settings;
  private final Set<Location> finished;

  /** Takes the outputs that this driver has made, which are its own to change or add to. */
  JobPaths(JobConf settings, Set<Location> finished) {
    this.settings = settings;
    this.finished = finished;
  }

  /** Returns a qualified path as the engine writes it, if the engine can reach it. */
  static Optional<String> forEngine(Path path) {
    URI uri = path.toUri();
    return Optional.of(uri.getScheme())
        .filter(OWN_SCHEMES::contains)
        .map(
            scheme ->
                scheme.equals("file")
                    ? uri.getPath()
                    : "s3://" + uri.getAuthority() + uri.getPath());
  }

  /** Returns an entry of the distributed cache without the name of its link. */
  static Path sourceOf(URI entry) {
    return new Path(entry.getScheme(), entry.getAuthority(), entry.getPath());
  }

  /** Refuses an input that is the output of a job of the engine's which has not finished. */
  void requireWholeInputs() throws IOException {
    List<Path> read = inputs();
    for (String cached : settings.getStringCollection(MRJobConfig.CACHE_FILES)) {
      read.add(sourceOf(URI.create(cached)));
    }
    for (Path folder : foldersOf(read)) {
      if (isOthersOutput(folder)
          && !filesOf(folder).exists(new Path(folder, OutputFolder.MARKER))) {
        throw new IOException(
            "The input %s has no _SUCCESS: the job that writes it has failed or still runs. To read it as it is, delete _kmr there."
                .formatted(folder));
      }
    }
  }

  /** Refuses an output that would become part of the job's input, or of another job's output. */
  void requireOutputApart() throws IOException {
    Path given = FileOutputFormat.getOutputPath(settings);
    Optional<String> location = given == null ? Optional.empty() : forEngine(qualified(given));
    if (location.isEmpty()) {
      return;
    }
    Path output = qualified(given);
    for (Path input : inputs()) {
      Optional<String> pattern = forEngine(qualified(input));
      // Unless it is told to descend, Hadoop reads no further than the files of a match.
      if (pattern.isPresent() && (isRecursive() || qualified(input).depth() >= output.depth())) {
        OutputPlacement.requireOutside(
            Location.parse(pattern.get()), Location.parse(location.get()));
      }
    }
    for (Path outer = output.getParent(); outer != null; outer = outer.getParent()) {
      if (isOthersOutput(outer)) {
        throw OutputPlacement.insideAnother(output.toString(), outer.toString());
      }
    }
  }

  /**
   * Makes up for Hadoop's check, if the output was hidden from it. Only a job that the coordinator
   * can know again may go on to a finished folder.
   */
  void checkEarlierOutput(boolean isReusable) throws IOException {
    Path given = FileOutputFormat.getOutputPath(settings);
    if (given == null) {
      return;
    }
    Path output = qualified(given);
    boolean wasHidden =
        forEngine(output).map(Location::parse).map(EarlierOutputs::reveal).orElse(false);
    if (wasHidden && !isReusable && filesOf(output).exists(new Path(output, OutputFolder.MARKER))) {
      throw new FileAlreadyExistsException(
          "Output directory %s already exists. The driver wrote it before a restart, but a job whose input is not files, or that has its own committer, cannot reuse it."
              .formatted(output));
    }
  }

  private List<Path> inputs() {
    List<Path> patterns = new ArrayList<>(List.of(FileInputFormat.getInputPaths(settings)));
    for (String setting : MULTIPLE_INPUTS) {
      settings
          .getStringCollection(setting)
          .forEach(entry -> patterns.add(new Path(entry.replaceFirst(";.*", ""))));
    }
    for (String setting : JOINS) {
      QUOTED
          .matcher(settings.get(setting, ""))
          .results()
          .forEach(path -> patterns.add(new Path(path.group(1))));
    }
    return patterns;
  }

  private boolean isOthersOutput(Path folder) throws IOException {
    Path privateFolder = new Path(folder, OutputFolder.PRIVATE_FOLDER);
    try {
      return forEngine(folder).map(Location::parse).filter(finished::contains).isEmpty()
          && filesOf(folder).exists(privateFolder)
          && Stream.of(filesOf(folder).listStatus(privateFolder))
              .anyMatch(child -> OutputFolder.isJobEntry(child.getPath().getName()));
    } catch (PermissionDeniedException | AccessControlException aboveWhatTheJobMayRead) {
      return false;
    }
  }

  /** Returns the folders that paths lead into, and those above them. */
  private Set<Path> foldersOf(List<Path> patterns) throws IOException {
    Set<Path> folders = new LinkedHashSet<>();
    for (Path pattern : patterns) {
      FileStatus[] matches = filesOf(pattern).globStatus(pattern);
      for (FileStatus match : matches == null ? new FileStatus[0] : matches) {
        Path path = qualified(match.getPath());
        for (Path folder = match.isDirectory() ? path : path.getParent();
            folder != null;
            folder = folder.getParent()) {
          folders.add(folder);
        }
        if (match.isDirectory() && isRecursive()) {
          addInnerFolders(path, folders);
        }
      }
    }
    return folders;
  }

  private void addInnerFolders(Path folder, Set<Path> folders) throws IOException {
    for (FileStatus child :
        filesOf(folder).listStatus(folder, path -> FileFinder.isVisible(path.getName()))) {
      if (child.isDirectory()) {
        folders.add(child.getPath());
        addInnerFolders(child.getPath(), folders);
      }
    }
  }

  private boolean isRecursive() {
    return settings.getBoolean(FileInputFormat.INPUT_DIR_RECURSIVE, false);
  }

  private Path qualified(Path path) throws IOException {
    return filesOf(path).makeQualified(path);
  }

  private FileSystem filesOf(Path path) throws IOException {
    return path.getFileSystem(settings);
  }
}
