package io.kubemapreduce.runtime.engine.sort;

import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.ByteSource;
import java.io.IOException;

/** Folds the equal keys of a sorted stream as it passes. */
final class SortedFolder {
  private final Fold fold;
  private final ByteSource earlier = new ByteSource();
  private final ByteSource later = new ByteSource();
  private ByteSink pending = new ByteSink();
  private ByteSink spare = new ByteSink();

  SortedFolder(Fold fold) {
    this.fold = fold;
  }

  void copy(RecordCursor records, RecordSink out) throws IOException {
    boolean more = records.next();
    while (more) {
      int keyLength = records.keyLength();
      pending.clear();
      pending.write(records.bytes(), records.keyStart(), keyLength + records.valueLength());
      while ((more = records.next())
          && pending.length() - keyLength < Fold.MAX_VALUE_BYTES
          && records.hasKey(pending.array(), 0, keyLength)) {
        foldIn(records, keyLength);
      }
      out.add(pending.array(), 0, keyLength, pending.length() - keyLength);
    }
  }

  private void foldIn(RecordView record, int keyLength) {
    ByteSink folded = spare;
    folded.clear();
    folded.write(pending.array(), 0, keyLength);
    fold.apply(
        earlier.reset(pending.array(), keyLength, pending.length() - keyLength),
        later.reset(record.bytes(), record.valueStart(), record.valueLength()),
        folded);
    spare = pending;
    pending = folded;
  }
}
