package io.kubemapreduce.runtime.engine.program.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Longs;
import io.kubemapreduce.runtime.model.concurrent.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What Linux shows of processes in {@code /proc}. Other systems show nothing. */
final class Processes {
  private static final Path PROC = Path.of("/proc");
  private static final Pattern BUSY = Pattern.compile("(?m)^State:\t[RD]");
  private static final Pattern ASLEEP = Pattern.compile("(?m)^State:\tS");

  private Processes() {}

  /** Returns what a process has open as a descriptor, such as {@code pipe:[4711]}. */
  static Optional<Path> openFile(long pid, int descriptor) {
    return target(folderOf(pid).resolve("fd/" + descriptor));
  }

  static List<Long> workingIn(Path directory) {
    return all()
        .filter(
            pid ->
                target(folderOf(pid).resolve("cwd"))
                    .filter(current -> current.startsWith(directory))
                    .isPresent())
        .toList();
  }

  /** Leaves out those that also read the pipe, as this process and its new forks do. */
  static List<Long> writingTo(Path pipe) {
    return all().filter(pid -> onlyWrites(pid, pipe)).toList();
  }

  /** Whether a process is running or waits for a disk. */
  static boolean isBusy(long pid) {
    return BUSY.matcher(read(pid, "status")).find();
  }

  /** Whether any thread of a process or of its descendants is busy, or is just ending. */
  static boolean isTreeBusy(long pid) {
    for (Path thread : list(folderOf(pid).resolve("task"))) {
      String folder = "task/" + thread.getFileName();
      if (!ASLEEP.matcher(read(pid, folder + "/status")).find()
          || Splitter.on(' ')
              .omitEmptyStrings()
              .splitToStream(read(pid, folder + "/children"))
              .anyMatch(child -> isTreeBusy(Long.parseLong(child)))) {
        return true;
      }
    }
    return false;
  }

  /** Names a process without its arguments, which may hold secrets. */
  static String describe(long pid) {
    return read(pid, "comm").strip() + " (process " + pid + ")";
  }

  static void kill(long pid) {
    ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
  }

  private static boolean onlyWrites(long pid, Path pipe) {
    List<Path> ends =
        list(folderOf(pid).resolve("fd")).stream()
            .filter(link -> target(link).equals(Optional.of(pipe)))
            .toList();
    return !ends.isEmpty() && ends.stream().noneMatch(Processes::isForReading);
  }

  private static boolean isForReading(Path descriptor) {
    return ifShown(() -> Files.getPosixFilePermissions(descriptor, NOFOLLOW_LINKS))
        .map(mode -> mode.contains(OWNER_READ))
        .orElse(true);
  }

  private static Stream<Long> all() {
    return list(PROC).stream()
        .map(folder -> Longs.tryParse(folder.getFileName().toString()))
        .filter(Objects::nonNull);
  }

  private static Path folderOf(long pid) {
    return PROC.resolve(Long.toString(pid));
  }

  private static String read(long pid, String file) {
    return ifShown(() -> Files.readString(folderOf(pid).resolve(file), ISO_8859_1)).orElse("");
  }

  private static Optional<Path> target(Path link) {
    return ifShown(() -> Files.readSymbolicLink(link));
  }

  private static List<Path> list(Path folder) {
    return ifShown(() -> MoreFiles.listFiles(folder)).map(List::copyOf).orElse(List.of());
  }

  private static <T> Optional<T> ifShown(Operation<T> look) {
    try {
      return Optional.of(look.run());
    } catch (IOException goneOrNotOurs) {
      return Optional.empty();
    }
  }
}
