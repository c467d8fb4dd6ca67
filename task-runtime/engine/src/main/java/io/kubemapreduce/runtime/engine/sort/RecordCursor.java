package io.kubemapreduce.runtime.engine.sort;

import java.io.Closeable;
import java.io.IOException;

/** A window that moves over records. What it shows is valid until it moves. */
public abstract class RecordCursor extends RecordView implements Closeable {
  /** Moves to the next record, at first to the first. Returns false at the end. */
  public abstract boolean next() throws IOException;

  /** Returns which of a step's inputs the record is from. */
  public int input() {
    return 0;
  }
}
