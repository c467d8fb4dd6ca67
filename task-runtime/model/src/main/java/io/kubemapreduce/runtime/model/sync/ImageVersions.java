package io.kubemapreduce.runtime.model.sync;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The versions of the images that a job's tasks run in. An image that the spec names by its digest
 * has no entry.
 *
 * @param product the version of the engine, and of the image of a job that names none
 * @param ofMaps the digests of the map pods' other images, by their names
 * @param ofAll the same for the map and the reduce pods, once all of those are known
 */
public record ImageVersions(
    String product, Map<String, String> ofMaps, @Nullable Map<String, String> ofAll) {}
