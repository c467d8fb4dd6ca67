package io.kubemapreduce.hadoop.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.hadoop.fs.InputResults;
import io.kubemapreduce.hadoop.fs.WrittenFiles;
import io.kubemapreduce.hadoop.task.Bundle;
import io.kubemapreduce.runtime.runner.hadoop.Bundles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * A digest of what decides a job's result: its settings, jars, cached files, splits and the
 * versions of its input. Two runs of one driver give the same.
 */
final class Fingerprint {
  /** These differ from run to run. The files that some of them describe count by their content. */
  private static final Set<String> INCIDENTAL =
      Set.of(
          MRJobConfig.ID,
          InputResults.SETTING,
          MRJobConfig.JOB_SUBMITHOST,
          MRJobConfig.JOB_SUBMITHOSTADDR,
          MRJobConfig.CACHE_FILE_TIMESTAMPS,
          MRJobConfig.CACHE_ARCHIVES_TIMESTAMPS,
          "tmpfiles",
          "tmpjars",
          "tmparchives");

  private final MessageDigest digest = DigestUtils.getSha256Digest();

  private Fingerprint() {}

  /** Returns it in hex, or nothing if a change of the input could go unseen. */
  static Optional<String> of(Bundle bundle, JobConf settings) throws IOException {
    Optional<Map<String, String>> inputs = InputVersions.of(bundle, settings);
    if (inputs.isEmpty()) {
      return Optional.empty();
    }
    Fingerprint all = new Fingerprint();
    all.add(inputs.get());
    all.add(WrittenFiles.versions());
    all.add(lasting(settings));
    all.addTree(bundle.splitsFile());
    // The distributed cache is on the class path too.
    for (Path entry : Bundles.childrenOf(bundle.classPath())) {
      if (Files.readSymbolicLink(entry).equals(bundle.jobJar())) {
        all.addEntriesOf(entry);
      } else {
        all.addTree(entry);
      }
    }
    return Optional.of(HexFormat.of().formatHex(all.digest.digest()));
  }

  private static Map<String, String> lasting(JobConf settings) {
    String staging =
        new org.apache.hadoop.fs.Path(settings.get(MRJobConfig.MAPREDUCE_JOB_DIR))
            .toUri()
            .getPath();
    Map<String, String> lasting = new TreeMap<>();
    settings.forEach(
        setting -> lasting.put(setting.getKey(), setting.getValue().replace(staging, "/STAGING")));
    lasting.keySet().removeAll(INCIDENTAL);
    // A job with no name gets its jar's, which for Streaming is random.
    if (settings.getJobName().matches("streamjob\\d+\\.jar")) {
      lasting.remove(MRJobConfig.JOB_NAME);
    }
    return lasting;
  }

  private void addTree(Path path) throws IOException {
    add(path.getFileName().toString());
    if (!Files.isDirectory(path)) {
      add(Files.newInputStream(path));
      return;
    }
    for (Path child : Bundles.childrenOf(path)) {
      addTree(child);
    }
    add("/");
  }

  /** Hadoop Streaming packs the job's jar anew each time, with the time of day in it. */
  private void addEntriesOf(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        add(entry.getName());
        add(zip.getInputStream(entry));
      }
    }
  }

  private void add(Map<String, String> values) {
    add(Integer.toString(values.size()));
    values.forEach(
        (name, value) -> {
          add(name);
          add(value);
        });
  }

  private void add(InputStream content) throws IOException {
    try (content) {
      add(DigestUtils.sha256Hex(content));
    }
  }

  private void add(String text) {
    digest.update((text.length() + ":" + text).getBytes(UTF_8));
  }
}
