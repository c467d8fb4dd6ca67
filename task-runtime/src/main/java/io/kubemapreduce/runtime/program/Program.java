package io.kubemapreduce.runtime.program;

import io.kubemapreduce.runtime.input.SplitReader;
import io.kubemapreduce.runtime.output.PartFile;
import io.kubemapreduce.runtime.sort.RecordCursor;
import io.kubemapreduce.runtime.sort.Run;
import java.io.IOException;

/**
 * A user's program, ready to run attempts. Several threads may use one at once. When the program
 * itself fails, these methods throw {@link io.kubemapreduce.runtime.task.ProgramException}.
 */
public interface Program {
  /** Maps a split into sorted partitions. */
  Run map(AttemptContext context, SplitReader input) throws IOException;

  /** Maps a split straight into the output. */
  void mapOnly(AttemptContext context, SplitReader input, PartFile output) throws IOException;

  /** Reduces a partition's records, which come in order. */
  void reduce(AttemptContext context, RecordCursor records, PartFile output) throws IOException;
}
