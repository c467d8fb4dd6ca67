package io.kubemapreduce.hadoop.task;

import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.runtime.task.FatalException;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * The distributed cache, where tasks look for it: in the working directory, which Java cannot
 * change for each task.
 */
final class CacheLinks implements Closeable {
  private final List<Path> made = new ArrayList<>();

  /** Also points the settings at these copies. */
  CacheLinks(Bundle bundle, JobConf settings) throws IOException {
    localise(bundle, settings, MRJobConfig.CACHE_FILES, MRJobConfig.CACHE_LOCALFILES);
    localise(bundle, settings, MRJobConfig.CACHE_ARCHIVES, MRJobConfig.CACHE_LOCALARCHIVES);
    List<Path> targets = Bundle.childrenOf(bundle.links());
    for (Path target : targets) {
      Path link = target.getFileName();
      if (isLeftOver(link)) {
        Files.delete(link);
      }
      if (Files.exists(link, LinkOption.NOFOLLOW_LINKS) && !hasSameContent(link, target)) {
        throw new FatalException(
            "The job's tasks need "
                + link
                + " in the working directory, where something else has that name; choose another with PATH#NAME, or run the job from another directory.");
      }
    }
    for (Path target : targets) {
      if (!Files.exists(target.getFileName(), LinkOption.NOFOLLOW_LINKS)) {
        made.add(Files.createSymbolicLink(target.getFileName(), target));
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (Path link : made) {
      Files.deleteIfExists(link);
    }
  }

  /** Whether this is the link of a run that was killed, to files that have gone since. */
  private static boolean isLeftOver(Path link) throws IOException {
    return Files.isSymbolicLink(link)
        && !Files.exists(link)
        && Files.readSymbolicLink(link).endsWith(Path.of("links").resolve(link));
  }

  /** Whether the tasks would find all of the cache's entry in what is there already. */
  private static boolean hasSameContent(Path present, Path entry) throws IOException {
    if (!Files.isDirectory(entry)) {
      return Files.isRegularFile(present) && Files.mismatch(present, entry) < 0;
    }
    for (Path child : Bundle.childrenOf(entry)) {
      if (!hasSameContent(present.resolve(child.getFileName()), child)) {
        return false;
      }
    }
    return Files.isDirectory(present);
  }

  private static void localise(Bundle bundle, JobConf settings, String sources, String copies) {
    List<String> reachable = new ArrayList<>();
    List<String> local = new ArrayList<>();
    for (String source : settings.getStringCollection(sources)) {
      URI entry = URI.create(source);
      Path copy = bundle.links().resolve(Bundle.linkName(entry));
      reachable.add(
          requireNonNullElse(entry.getScheme(), FileSystem.getDefaultUri(settings).getScheme())
                  .equals("file")
              ? copy.toUri() + (entry.getFragment() == null ? "" : "#" + entry.getRawFragment())
              : source);
      local.add(copy.toString());
    }
    if (!local.isEmpty()) {
      settings.set(sources, String.join(",", reachable));
      settings.set(copies, String.join(",", local));
    }
  }
}
