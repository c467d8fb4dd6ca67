package io.kubemapreduce.runtime.engine.sort;

import java.nio.file.Path;

/**
 * A {@link RunFile} that has just been written.
 *
 * @param digest the same for two runs of the same records, and almost surely not for others
 */
public record Run(Path file, long bytes, long records, long digest) {}
