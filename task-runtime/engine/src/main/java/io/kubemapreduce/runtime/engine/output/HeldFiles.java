package io.kubemapreduce.runtime.engine.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Part;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Files that stay on the disk for now: those of a loop's round, which may not be the last, and
 * those of a map whose output is kept.
 */
public final class HeldFiles implements FileTarget {
  private final OutputFolder folder;
  private final Scratch scratch;
  private final Map<String, Path> byName = new HashMap<>();

  /** What a held file's upload will need. */
  record Label(String name, @Nullable Part part) {}

  /** A finished file, with its path in the output. */
  public record File(String name, @Nullable Part part, Path content) {
    /** Takes what one of the streams of held files has finished with. */
    public static File of(FinishedUpload held) {
      return new File(held.upload().id(), held.part(), Path.of(held.upload().target().toString()));
    }
  }

  /** Takes the folder that they are meant for. */
  public HeldFiles(OutputFolder folder, Scratch scratch) {
    this.folder = folder;
    this.scratch = scratch;
  }

  /**
   * Returns where finished files lie, each under what {@link TaskOutput#copyHeld} wants with it.
   */
  public Map<String, Path> byLabel(List<FinishedUpload> files) {
    Map<String, Path> byLabel = new TreeMap<>();
    for (FinishedUpload file : files) {
      String name = file.upload().id();
      byLabel.put(new String(Json.write(new Label(name, file.part())), UTF_8), byName.get(name));
    }
    return byLabel;
  }

  @Override
  public synchronized UploadStream open(String name) throws IOException {
    Path file = scratch.newPath("held");
    if (byName.put(name, Files.createFile(file)) != null) {
      throw new FatalException("It writes two files named " + name + ".");
    }
    // It is opened for each write, which is of a whole buffer, so a thousand of them take no
    // descriptors.
    return new UploadStream() {
      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
          out.write(bytes, start, length);
        }
      }

      @Override
      public FinishedUpload finish() throws IOException {
        return new FinishedUpload(new Upload(Location.of(file), name), Files.size(file), List.of());
      }
    };
  }

  @Override
  public void checkNamed(String name) throws IOException {
    folder.requireOutsideInputs(name);
  }
}
