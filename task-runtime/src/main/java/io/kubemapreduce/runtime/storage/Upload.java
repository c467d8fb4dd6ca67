package io.kubemapreduce.runtime.storage;

/**
 * A file that is being written, and that nobody sees until it is completed.
 *
 * @param id lets any process complete or abort it
 */
public record Upload(Location target, String id) {}
