package io.kubemapreduce.hadoop.fs;

import org.apache.hadoop.fs.LocalFileSystem;

/** The local disk without the hidden .crc files, which cost more time than the data does. */
public final class PlainLocalFileSystem extends LocalFileSystem {
  public PlainLocalFileSystem() {
    setWriteChecksum(false);
    setVerifyChecksum(false);
  }
}
