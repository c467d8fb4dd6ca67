package io.kubemapreduce.runtime.engine.output;

import io.kubemapreduce.runtime.storage.UploadStream;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import java.io.IOException;

/** Files that go to the store at once, as uploads that only the commit can complete. */
public record Uploads(OutputFolder folder, UploadRegistry registry, Scratch scratch)
    implements FileTarget {
  @Override
  public UploadStream open(String name) throws IOException {
    return folder
        .store()
        .write(registry.registerOrAbort(folder.begin(name), folder.store()), scratch);
  }

  @Override
  public void checkNamed(String name) throws IOException {
    folder.requireOutsideInputs(name);
  }
}
