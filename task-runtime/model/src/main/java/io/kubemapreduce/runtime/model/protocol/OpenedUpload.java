package io.kubemapreduce.runtime.model.protocol;

import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;

/** An upload that an attempt has begun, and has sent nothing to yet. */
public record OpenedUpload(AttemptId attempt, Upload upload) {}
