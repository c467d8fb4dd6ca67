package io.kubemapreduce.runtime.model.protocol;

import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.json.Required;

/** An upload that an attempt has begun, and has sent nothing to yet. */
public record OpenedUpload(AttemptId attempt, Upload upload) {
  public OpenedUpload {
    Required.field("attempt", attempt);
    Required.field("upload", upload);
  }
}
