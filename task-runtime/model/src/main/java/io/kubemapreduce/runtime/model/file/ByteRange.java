package io.kubemapreduce.runtime.model.file;

/** The bytes of a file from one offset up to another. */
public record ByteRange(long startBytes, long endBytes) {}
