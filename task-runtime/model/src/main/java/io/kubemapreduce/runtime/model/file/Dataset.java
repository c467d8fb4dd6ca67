package io.kubemapreduce.runtime.model.file;

import java.util.List;

/**
 * A directory on the nodes that jobs read as {@code node://NAME/...}.
 *
 * @param replicated whether the same path on several nodes is one file with several copies
 * @param writable whether those namespaces may also put and remove files
 * @param namespaces those whose jobs may read it
 */
public record Dataset(String name, boolean replicated, boolean writable, List<String> namespaces) {
  public Dataset {
    if (writable && !replicated) {
      throw new IllegalArgumentException(
          "the dataset " + name + " is writable, so it must be replicated");
    }
  }
}
