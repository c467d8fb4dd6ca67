package io.kubemapreduce.runtime.engine.program.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.base.CharMatcher;
import io.kubemapreduce.runtime.engine.input.SkipLog;
import io.kubemapreduce.runtime.engine.program.AttemptContext;
import io.kubemapreduce.runtime.engine.program.directory.DiskDirectory;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Takes what the commands of one task leave in {@code $KMR_OUTPUT_DIR} to the output. */
final class OutputDirectory {
  static final String VARIABLE = "KMR_OUTPUT_DIR";

  /** A task's result names each of them, and must fit one request to the coordinator. */
  private static final int MAX_FILES = 10_000;

  private static final int MAX_PATH_BYTES = 255;

  /** At any depth, since readers take a folder that has one for a job's output. */
  private static final Set<String> RESERVED =
      Set.of(OutputFolder.MARKER, OutputFolder.PRIVATE_FOLDER, SkipLog.FOLDER, "_temporary");

  private final AttemptContext context;
  private final boolean isForCombiner;
  private final Set<String> taken = new HashSet<>();

  OutputDirectory(AttemptContext context, boolean isForCombiner) {
    this.context = context;
    this.isForCombiner = isForCombiner;
  }

  /** Takes the directory of a command that has succeeded, and whose processes have ended. */
  void collect(String commandName, Path directory) throws IOException {
    if (Files.exists(directory, NOFOLLOW_LINKS)) {
      SortedMap<String, Path> files = new TreeMap<>();
      find(commandName, directory, "", files);
      if (!files.isEmpty()) {
        context.output().copyAll(files);
      }
    }
  }

  private void find(String commandName, Path path, String name, Map<String, Path> files)
      throws IOException {
    BasicFileAttributes found =
        Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    Optional<String> fault = faultOf(path, name, found);
    if (fault.isPresent()) {
      throw new FatalException(
          "The %s of %s made \"$%s/%s\", %s."
              .formatted(commandName, context.attempt().task(), VARIABLE, name, fault.get()));
    }
    if (found.isRegularFile()) {
      taken.add(name);
      files.put(name, path);
      return;
    }
    try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
      for (Path child : children) {
        find(commandName, child, (name.isEmpty() ? "" : name + "/") + child.getFileName(), files);
      }
    }
  }

  private Optional<String> faultOf(Path path, String name, BasicFileAttributes found) {
    String fault = null;
    if (!found.isDirectory() && (!found.isRegularFile() || name.isEmpty())) {
      fault = "which is a link or a special file; copy the content there";
    } else if (!DiskDirectory.isText(path)
        || name.getBytes(UTF_8).length > MAX_PATH_BYTES
        || CharMatcher.javaIsoControl().matchesAnyOf(name)) {
      fault = "but a path there must be at most 255 bytes of UTF-8, with no control character";
    } else if (RESERVED.contains(path.getFileName().toString())) {
      fault = "but that name is reserved";
    } else if (!Files.isReadable(path) || (found.isDirectory() && !Files.isExecutable(path))) {
      fault = "whose mode does not let it be read";
    } else if (found.isDirectory()) {
      return Optional.empty();
    } else if (isForCombiner) {
      fault = "but only mappers and reducers may, since a combiner runs never, once or many times";
    } else if (taken.contains(name)) {
      fault = "as it had for an earlier input file; name it after $KMR_INPUT_FILE";
    } else if (taken.size() == MAX_FILES) {
      fault = "but a task may make only 10,000 files; use smaller splits or more partitions";
    }
    return Optional.ofNullable(fault);
  }
}
