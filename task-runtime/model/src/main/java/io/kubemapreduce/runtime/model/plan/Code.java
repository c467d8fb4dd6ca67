package io.kubemapreduce.runtime.model.plan;

import io.kubemapreduce.runtime.model.file.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What runs on a task's records. */
public sealed interface Code {
  /** Returns the jars to fetch. */
  default List<Location> jars() {
    return List.of();
  }

  /**
   * A class that implements the Java API's {@code Job}.
   *
   * @param inputNames for each of its step's inputs; empty where that has none
   */
  record Java(String className, List<Location> jars, List<String> inputNames) implements Code {}

  /**
   * Shell commands. The fields are those of {@code spec.streaming}, with their defaults filled in,
   * and a mapper for each input.
   */
  record Script(
      List<String> mappers,
      @Nullable String combiner,
      @Nullable String reducer,
      @Nullable Aggregate aggregate,
      int keyFields,
      int partitionFields,
      List<SortKey> sort,
      boolean perFile,
      boolean namedOutputs,
      boolean printsJson)
      implements Code {}

  /** One step of the order of a script's lines. Fields count from 1. */
  record SortKey(int field, boolean numeric, boolean reverse) {}
}
