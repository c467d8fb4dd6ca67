package io.kubemapreduce.runtime.engine.input;

import io.kubemapreduce.runtime.engine.input.format.ChunkReader;
import io.kubemapreduce.runtime.engine.input.format.InputFormat;
import io.kubemapreduce.runtime.engine.sort.ExternalSorter;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/**
 * Moves over the records that a mapper gets: those of a split, or of a part of an earlier step's
 * result.
 */
public interface MapInput extends Closeable {
  /** Must come before the first record. A Java job tells its format only once it is running. */
  void readAs(InputFormat format) throws IOException;

  /**
   * Takes the place of all other methods for a job that reads typed keys and values, which must
   * have this signature.
   */
  RecordCursor readPairs(String signature) throws IOException;

  /** Does the same for a job that leaves them unchanged, and adds them to its sorter. */
  void sortPairs(String signature, ExternalSorter sorter) throws IOException;

  /** Moves to the next record, at first to the first. Returns false at the end. */
  default boolean next() throws IOException {
    while (!nextInFile()) {
      if (!nextFile()) {
        return false;
      }
    }
    return true;
  }

  /** Moves to just before the first record of the next file. Returns false at the end. */
  boolean nextFile() throws IOException;

  /** Moves to the file's next record. Returns false at its end. */
  boolean nextInFile() throws IOException;

  /** Returns the reader that is at the current record. */
  ChunkReader record();

  /**
   * Notes that the program has failed on the current record, or throws if {@code spec.input.skip}
   * allows no more.
   *
   * @param fault what follows "The record"
   */
  default void skip(String fault) throws IOException {
    throw new IllegalStateException("only the records of files can be skipped");
  }

  /** Returns the file of the current record, or of the last one once the input has ended. */
  Optional<String> file();

  /** Says where the current record is, if there is one. */
  Optional<String> place();
}
