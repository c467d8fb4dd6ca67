package io.kubemapreduce.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.hash.Funnels;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.kubemapreduce.crds.job.FileSpec;
import io.kubemapreduce.crds.job.JavaSpec;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.Rules;
import io.kubemapreduce.crds.job.StepSpec;
import io.kubemapreduce.runtime.engine.program.directory.DiskDirectory;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The files on this machine that a job names, and the spec that finds them on a cluster. Scripts
 * travel inside the spec. Jars, large files and directories go to S3, under the hash of their
 * content.
 */
public final class Shipment {
  private static final int MAX_INLINE_FILE_BYTES = 128 << 10;

  /** The spec is stored with its escapes, in objects of at most 1 MiB. */
  private static final int MAX_INLINE_BYTES = 256 << 10;

  private static final int MAX_FILE_BYTES = 256 << 20;

  /**
   * A directory's hash is that of its archive without times or compression, which differ by
   * machine.
   */
  private record StagedFile(Path path, HashCode hash) {}

  private final Path folder;
  private final Optional<Location> staging;
  private final Map<Location, StagedFile> uploads = new LinkedHashMap<>();
  private final JobSpec spec;
  private int inlineBytes;

  /**
   * Works out what to ship, and sends nothing yet.
   *
   * @param folder where relative paths start
   * @param staging where uploads go, if not beside the job's output
   */
  public Shipment(JobSpec local, Path folder, @Nullable String staging) throws IOException {
    this.folder = folder;
    this.staging = Optional.ofNullable(staging).map(Location::parse).or(() -> besideOutput(local));
    spec = shipped(local);
  }

  public JobSpec spec() {
    return spec;
  }

  public boolean needsStorage() {
    return !uploads.isEmpty();
  }

  /** Sends the files that the store does not have, and tells the listener of each. */
  public void upload(Stores stores, Consumer<String> listener) throws IOException {
    for (Map.Entry<Location, StagedFile> upload : uploads.entrySet()) {
      Store store = stores.of(upload.getKey());
      if (store.stat(upload.getKey()).isEmpty()) {
        Path file = upload.getValue().path();
        boolean isDirectory = Files.isDirectory(file);
        byte[] content = isDirectory ? compressed(file) : Files.readAllBytes(file);
        HashCode hash = isDirectory ? hashOfDirectory(file) : Hashing.sha256().hashBytes(content);
        // Under the wrong hash, it would be taken for the other version by every later job.
        if (!hash.equals(upload.getValue().hash())) {
          throw new FatalException(file + " changed while the job was submitted; submit it again.");
        }
        listener.accept("Uploading " + file.getFileName() + " to " + upload.getKey());
        store.create(upload.getKey(), content);
      }
    }
  }

  /** Returns a place that survives the deletion of the output, and that no job takes for input. */
  public static Optional<Location> besideOutput(JobSpec spec) {
    return outputOf(spec)
        .filter(output -> output.startsWith("s3"))
        .map(Location::parse)
        .map(Location::parent)
        .map(parent -> parent.child(OutputFolder.PRIVATE_FOLDER).child(OutputFolder.SHIPPED_FILES));
  }

  /** Returns the output's path. For a Hadoop jar that is taken to be its last S3 argument. */
  public static Optional<String> outputOf(JobSpec spec) {
    return spec.hadoop() == null
        ? Optional.of(spec.outputPath().resolve())
        : spec.hadoop().argsOrDefault().stream()
            .filter(argument -> argument.matches(Rules.BUCKET + "(/.*)?"))
            .reduce((earlier, later) -> later);
  }

  private JobSpec shipped(JobSpec local) throws IOException {
    JobSpec result = shipped(local, local.files(), local.java());
    if (local.steps() != null) {
      List<StepSpec> steps = new ArrayList<>();
      for (StepSpec step : local.steps()) {
        steps.add(shipped(step, step.files(), step.java()));
      }
      result = Json.with(result, "steps", steps);
    }
    if (local.hadoop() != null) {
      result =
          Json.with(
              result, "hadoop", Json.with(local.hadoop(), "jar", stage(local.hadoop().jar())));
    }
    return result;
  }

  /** Returns a spec or a step with its files and its jars shipped. */
  private <T extends Record> T shipped(
      T owner, @Nullable List<FileSpec> localFiles, @Nullable JavaSpec java) throws IOException {
    T result = owner;
    if (localFiles != null) {
      List<FileSpec> files = new ArrayList<>();
      for (FileSpec file : localFiles) {
        files.add(ship(file));
      }
      result = Json.with(result, "files", files);
    }
    if (java != null && java.jars() != null) {
      List<String> jars = new ArrayList<>();
      for (String jar : java.jars()) {
        jars.add(stage(jar));
      }
      result = Json.with(result, "java", Json.with(java, "jars", jars));
    }
    return result;
  }

  private FileSpec ship(FileSpec file) throws IOException {
    // A file with a second source stays as it is, for the API server to refuse.
    if (file.from() == null || file.step() != null || !isHere(file.from())) {
      return file;
    }
    Path path = folder.resolve(file.from()).normalize();
    if (Files.isDirectory(path)) {
      // Not the directory's own name, which for . is that of the checkout.
      String name =
          file.name() != null && file.name().matches(Rules.FILE_NAME) ? file.name() : "directory";
      String archive =
          stage(file.from(), new StagedFile(path, hashOfDirectory(path)), name + ".tar.gz");
      return new FileSpec(file.name(), null, archive, null, null, true);
    }
    byte[] bytes = read(file.from());
    boolean fits = bytes.length <= Math.min(MAX_INLINE_FILE_BYTES, MAX_INLINE_BYTES - inlineBytes);
    if (fits && !file.unpacks() && Utf8.isWellFormed(bytes) && !Bytes.contains(bytes, (byte) 0)) {
      inlineBytes += bytes.length;
      return new FileSpec(file.name(), new String(bytes, UTF_8), null, null, null, null);
    }
    return new FileSpec(file.name(), null, stage(file.from()), null, null, file.unpack());
  }

  private String stage(String source) throws IOException {
    if (!isHere(source)) {
      return source;
    }
    HashCode hash = Hashing.sha256().hashBytes(read(source));
    Path path = folder.resolve(source);
    return stage(source, new StagedFile(path, hash), String.valueOf(path.getFileName()));
  }

  private String stage(String source, StagedFile file, String name) {
    Location target =
        staging
            .orElseThrow(
                () ->
                    new FatalException(
                        source + " needs a place in S3; give --staging s3://BUCKET/FOLDER."))
            .child(file.hash().toString())
            .child(name);
    uploads.put(target, file);
    return target.toString();
  }

  /** An absolute path that this machine does not have is one in the image. */
  private boolean isHere(String source) {
    return !source.contains("://") && (!source.startsWith("/") || Files.exists(Path.of(source)));
  }

  private byte[] read(String source) throws IOException {
    Path file = folder.resolve(source);
    if (!Files.isRegularFile(file)) {
      throw new FatalException("The job names " + file + ", which is not a file.");
    }
    if (Files.size(file) > MAX_FILE_BYTES) {
      throw tooLarge(file.toString());
    }
    return Files.readAllBytes(file);
  }

  private static HashCode hashOfDirectory(Path directory) throws IOException {
    Hasher hasher = Hashing.sha256().newHasher();
    new DiskDirectory(directory).packWithoutTimes(Funnels.asOutputStream(hasher));
    return hasher.hash();
  }

  private static byte[] compressed(Path directory) throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (OutputStream gzip =
        new GZIPOutputStream(
            new ThresholdingOutputStream(
                MAX_FILE_BYTES,
                full -> {
                  throw tooLarge("The archive of " + directory);
                },
                any -> archive))) {
      new DiskDirectory(directory).pack(gzip);
    }
    return archive.toByteArray();
  }

  private static FatalException tooLarge(String what) {
    return new FatalException(
        what + " is larger than 256 MiB; upload it yourself, and name its s3:// URL.");
  }
}
