package io.kubemapreduce.hadoop.client;

import io.kubemapreduce.runtime.output.OutputFolder;
import io.kubemapreduce.runtime.storage.FileFinder;
import io.kubemapreduce.runtime.storage.PermissionDeniedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.AccessControlException;

/** Refuses an input that is the output of a job of the engine's which has not finished. */
final class WholeInputs {
  /** Where MultipleInputs of each API lists its paths, as PATH;CLASS. */
  private static final List<String> MULTIPLE_INPUTS =
      List.of("mapreduce.input.multipleinputs.dir.formats", "mapred.input.dir.formats");

  private WholeInputs() {}

  /** Takes the outputs that this driver has made, and whose markers it is free to delete. */
  static void require(JobConf settings, Set<Path> finished) throws IOException {
    for (Path folder : foldersOf(settings)) {
      if (!finished.contains(folder) && isUnfinished(folder, folder.getFileSystem(settings))) {
        throw new IOException(
            "The input %s has no _SUCCESS: the job that writes it has failed or still runs. To read it as it is, delete _kmr there."
                .formatted(folder));
      }
    }
  }

  private static boolean isUnfinished(Path folder, FileSystem files) throws IOException {
    Path privateFolder = new Path(folder, OutputFolder.PRIVATE_FOLDER);
    try {
      return files.exists(privateFolder)
          && Stream.of(files.listStatus(privateFolder))
              .anyMatch(child -> OutputFolder.isJobs(child.getPath().getName()))
          && !files.exists(new Path(folder, OutputFolder.MARKER));
    } catch (PermissionDeniedException | AccessControlException aboveWhatTheJobMayRead) {
      return false;
    }
  }

  /** Returns the folders that the job reads, and those above them. */
  private static Set<Path> foldersOf(JobConf settings) throws IOException {
    List<Path> patterns = new ArrayList<>(List.of(FileInputFormat.getInputPaths(settings)));
    for (String setting : MULTIPLE_INPUTS) {
      settings
          .getStringCollection(setting)
          .forEach(entry -> patterns.add(new Path(entry.replaceFirst(";.*", ""))));
    }
    Set<Path> folders = new LinkedHashSet<>();
    for (Path pattern : patterns) {
      FileSystem files = pattern.getFileSystem(settings);
      FileStatus[] matches = files.globStatus(pattern);
      for (FileStatus match : matches == null ? new FileStatus[0] : matches) {
        Path path = files.makeQualified(match.getPath());
        for (Path folder = match.isDirectory() ? path : path.getParent();
            folder != null;
            folder = folder.getParent()) {
          folders.add(folder);
        }
        if (match.isDirectory()
            && settings.getBoolean(FileInputFormat.INPUT_DIR_RECURSIVE, false)) {
          addInnerFolders(path, files, folders);
        }
      }
    }
    return folders;
  }

  private static void addInnerFolders(Path folder, FileSystem files, Set<Path> folders)
      throws IOException {
    for (FileStatus child :
        files.listStatus(folder, path -> FileFinder.isVisible(path.getName()))) {
      if (child.isDirectory()) {
        folders.add(child.getPath());
        addInnerFolders(child.getPath(), files, folders);
      }
    }
  }
}
