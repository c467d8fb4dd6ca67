package io.kubemapreduce.runtime.model.file;

import java.util.List;

/**
 * An upload that has all of its bytes.
 *
 * @param parts what the store needs to complete it and to know its file: in S3 the parts' ETags,
 *     and on a disk the file's version
 */
public record FinishedUpload(Upload upload, long size, List<String> parts) {}
