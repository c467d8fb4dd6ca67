package io.kubemapreduce.runtime.model.plan;

import io.kubemapreduce.runtime.model.file.Location;

/** What a program finds in its working directory. */
public sealed interface JobFile {
  /** A file whose text the job gives. */
  record Inline(String name, String content) implements JobFile {}

  /** A file or a directory that is fetched. */
  record Copied(String name, Location from) implements JobFile {}

  /** An archive that is fetched, and unpacked into a directory. */
  record Unpacked(String name, Location from) implements JobFile {}

  /** A file for each key of a ConfigMap that the pod has mounted. */
  record ConfigMap(String name) implements JobFile {}
}
