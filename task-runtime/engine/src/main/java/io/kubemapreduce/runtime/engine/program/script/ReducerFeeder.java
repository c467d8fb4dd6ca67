package io.kubemapreduce.runtime.engine.program.script;

import io.kubemapreduce.api.ByteSink;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Feeds a reducer, and knows which keys it has been given.
 *
 * <p>That is all that can be known of where a script failed, since it may hold any number of lines
 * before it works on them. To bring the last key given close to the one that it fails on, a paced
 * feeder gives each key only once the script has nothing left to do. If it misjudges that, the last
 * key is a later one, and what it says is still true.
 */
final class ReducerFeeder implements Feeder {
  /** Pacing is slow, so after this the rest goes at full speed. */
  private static final Duration MAX_PACING = Duration.ofSeconds(3);

  private final ReduceLines lines;
  private final boolean isPaced;
  private volatile Given given = new Given(0, List.of(), "");
  private volatile Given givenBefore = given;
  private volatile boolean isInStep;

  private record Given(long keys, List<String> first, String last) {}

  ReducerFeeder(ReduceLines lines, boolean isPaced) {
    this.lines = lines;
    this.isPaced = isPaced;
  }

  @Override
  public void feed(Shell shell) throws IOException {
    StandardInput stdin = new StandardInput(shell);
    if (isPaced && pace(shell, stdin)) {
      stdin.close();
    } else {
      stdin.copy(
          lines,
          () -> {
            isInStep = false;
            noteGiven();
          });
    }
  }

  /** Says where the reducer has failed, in words that can go before how. */
  String place() {
    Given all = given;
    if (all.keys() <= 1) {
      return all.keys() == 0 ? "given no key" : "given only the key " + all.last();
    }
    String first = all.first().get(0);
    String keys;
    if (isInStep) {
      keys =
          "at the key %s or %s"
              .formatted(
                  all.last(),
                  all.keys() == 2
                      ? "the earlier " + first
                      : "an earlier one, from " + first + " to " + givenBefore.last());
    } else if (all.keys() == all.first().size()) {
      keys = "given the keys " + String.join(", ", all.first());
    } else {
      keys = "given %d keys, from %s to %s".formatted(all.keys(), first, all.last());
    }
    return keys + " (kmr replay --bisect finds which)";
  }

  /** Returns whether it has come to the end of the lines. */
  private boolean pace(Shell shell, StandardInput stdin) throws IOException {
    long deadline = System.nanoTime() + MAX_PACING.toNanos();
    isInStep = true;
    for (ByteSink line = new ByteSink(); lines.appendNext(line); line.clear()) {
      line.writeByte('\n');
      if (lines.keys() > given.keys()) {
        shell.awaitIdle(deadline);
        // A longer write could fail after the script has seen a part of it.
        if (stdin.offer(line.array(), 0, 1)) {
          noteGiven();
        }
        stdin.offer(line.array(), 1, line.length() - 1);
      } else {
        stdin.offer(line.array(), 0, line.length());
      }
      if (lines.keys() > given.keys() || System.nanoTime() - deadline > 0) {
        return false;
      }
    }
    shell.awaitIdle(deadline);
    isInStep = shell.hasEnded();
    return true;
  }

  private void noteGiven() {
    givenBefore = given;
    given = new Given(lines.keys(), lines.firstKeys(), lines.key());
  }
}
