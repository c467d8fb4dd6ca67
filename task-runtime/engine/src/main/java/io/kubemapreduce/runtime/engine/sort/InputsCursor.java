package io.kubemapreduce.runtime.engine.sort;

import com.google.common.io.Closer;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Merges the sorted records of a step's inputs. Of equal keys, those of the earlier input come
 * first, whatever follows the key. So no record has to carry its input's number.
 */
final class InputsCursor extends RecordCursor {
  private static final int EXHAUSTED = -1;

  private final RecordCursor[] inputs;
  private final KeyGrouper keys;
  private final int[] keyLengths;
  private int current = -1;

  /** Takes a way to tell where a key ends, since a script's sort key holds its value too. */
  InputsCursor(List<RecordCursor> inputs, KeyGrouper keys) {
    this.inputs = inputs.toArray(RecordCursor[]::new);
    this.keys = keys;
    keyLengths = new int[this.inputs.length];
  }

  @Override
  public boolean next() throws IOException {
    int least = -1;
    for (int input = 0; input < inputs.length; input++) {
      if (input == current || (current < 0 && keyLengths[input] != EXHAUSTED)) {
        advance(input);
      }
      if (keyLengths[input] != EXHAUSTED && (least < 0 || isBefore(input, least))) {
        least = input;
      }
    }
    current = least;
    if (least >= 0) {
      show(inputs[least]);
    }
    return least >= 0;
  }

  @Override
  public int input() {
    return current;
  }

  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      Stream.of(inputs).forEach(closer::register);
    }
  }

  private void advance(int input) throws IOException {
    RecordCursor cursor = inputs[input];
    keyLengths[input] =
        cursor.next()
            ? keys.groupLength(cursor.bytes(), cursor.keyStart(), cursor.keyLength())
            : EXHAUSTED;
  }

  private boolean isBefore(int one, int other) {
    int oneStart = inputs[one].keyStart();
    int otherStart = inputs[other].keyStart();
    return Arrays.compareUnsigned(
            inputs[one].bytes(),
            oneStart,
            oneStart + keyLengths[one],
            inputs[other].bytes(),
            otherStart,
            otherStart + keyLengths[other])
        < 0;
  }
}
