package io.kubemapreduce.runtime.model.file;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file as the job was planned with it. Only a replicated dataset has more than one copy. */
public record InputFile(Location location, long size, List<InputFile.Copy> copies) {
  /**
   * One copy.
   *
   * @param node the node whose dataset has it; null in S3 and on the local disk
   * @param changeMicros as in {@link StoredFile}
   */
  public record Copy(@Nullable String node, String version, @Nullable Long changeMicros) {
    public Copy(@Nullable String node, String version) {
      this(node, version, null);
    }
  }

  public static InputFile of(StoredFile file, @Nullable String node) {
    return new InputFile(
        file.location(), file.size(), List.of(new Copy(node, file.version(), file.changeMicros())));
  }

  public StoredFile as(Copy copy) {
    return new StoredFile(location, size, copy.version(), copy.changeMicros());
  }

  public List<String> holders() {
    return copies.stream().map(Copy::node).filter(Objects::nonNull).toList();
  }
}
