package io.kubemapreduce.runtime.engine.kept;

import io.kubemapreduce.runtime.engine.output.HeldFiles;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.plan.Facet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a map has made, on this machine's disk.
 *
 * @param facets the digests of what decided it
 * @param partName that its part files were named with
 * @param counters those of its data
 * @param run for other tasks
 * @param files for the outputs
 */
public record KeptMap(
    Map<Facet, String> facets,
    String partName,
    CounterValues counters,
    @Nullable Run run,
    List<HeldFiles.File> files) {}
