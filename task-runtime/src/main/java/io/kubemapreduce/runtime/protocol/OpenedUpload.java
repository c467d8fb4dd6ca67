package io.kubemapreduce.runtime.protocol;

import io.kubemapreduce.runtime.storage.Upload;
import io.kubemapreduce.runtime.task.AttemptId;

/** An upload that an attempt has begun, and has sent nothing to yet. */
public record OpenedUpload(AttemptId attempt, Upload upload) {}
