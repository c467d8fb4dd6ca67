package io.kubemapreduce.runtime.model.protocol;

import java.util.List;

/**
 * A stretch of the log of map output. A later entry for a map replaces an earlier one.
 *
 * @param hasMore whether the log goes on past this page already
 */
public record MapOutputPage(List<MapOutput> outputs, boolean hasMore) {}
