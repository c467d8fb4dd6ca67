package io.kubemapreduce.runtime.protocol;

import io.kubemapreduce.runtime.storage.Upload;
import io.kubemapreduce.runtime.task.AttemptId;
import io.kubemapreduce.runtime.task.Required;

/** An upload that an attempt has begun, and has sent nothing to yet. */
public record OpenedUpload(AttemptId attempt, Upload upload) {
  public OpenedUpload {
    Required.field("attempt", attempt);
    Required.field("upload", upload);
  }
}
