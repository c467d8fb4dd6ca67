package io.kubemapreduce.runtime.engine.output;

import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.storage.UploadStream;
import java.io.IOException;
import java.io.OutputStream;

/** An upload behind what compresses or encodes its bytes. Closing the encoder ends the content. */
final class EncodedUpload extends UploadStream {
  private final OutputStream encoder;
  private final UploadStream upload;

  EncodedUpload(OutputStream encoder, UploadStream upload) {
    this.encoder = encoder;
    this.upload = upload;
  }

  @Override
  public void write(byte[] bytes, int start, int length) throws IOException {
    encoder.write(bytes, start, length);
  }

  @Override
  public FinishedUpload finish() throws IOException {
    encoder.close();
    return upload.finish();
  }

  @Override
  public void close() throws IOException {
    upload.close();
  }
}
