package io.kubemapreduce.runtime.runner.replay;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/**
 * Finds which of a failing script's items, records or keys, it fails on, in O(log n) runs.
 *
 * <p>It looks for a start of the input that passes and that fails with one more item, so a header
 * stays in place. That item is only a suspect: the script may fail on any input that is cut short,
 * on too many items, or by chance. It is blamed only if it turns a passing run into a failing one
 * time after time, while another item in its place does not.
 */
final class Bisection {
  /** A script that fails by chance gets through all of these once in 4,096 times at most. */
  private static final int REPEATS = 6;

  /** Items may come in sets of up to this many, which a script wants whole. */
  private static final int MAX_SET = 8;

  private static final LongPredicate NONE = first(0);

  /** Runs the script on some items, in their order, and returns its error if it fails. */
  @FunctionalInterface
  interface Trial {
    Optional<String> run(LongPredicate chosen) throws IOException;
  }

  /** What the runs have shown. */
  enum Verdict {
    /** It fails on the item with no other. */
    ALONE,
    /** It fails on the item after the first one, which it may take for a header. */
    AFTER_FIRST,
    /** It fails with no input, so the item was added to some that pass. */
    AMONG_GOOD,
    /** It fails on the item, and on all others that were tried in its place. */
    ANY,
    /** The items before this one pass, and fail with it. No more is known. */
    TOGETHER,
    /** It fails on one start of the input, and passes on a longer one. */
    CUT_SHORT,
    /** It fails with no input, and no items were found that pass. */
    NO_INPUT,
    /** It has both passed and failed on the same items. */
    FLAKY;

    boolean blamesItem() {
      return this == ALONE || this == AFTER_FIRST || this == AMONG_GOOD;
    }
  }

  /**
   * The end of a search.
   *
   * @param item counts from 0; -1 if there is none to show
   * @param company the items that pass, and fail with this one
   * @param failsWithout whether all other items fail too
   */
  record Result(
      Verdict verdict, String error, long item, LongPredicate company, boolean failsWithout) {
    static Result of(Verdict verdict, String error) {
      return new Result(verdict, error, -1, NONE, false);
    }
  }

  private final long count;
  private final Trial trial;
  private String error;

  /** Takes the error of a run on all items. */
  Bisection(long count, Trial trial, String error) {
    this.count = count;
    this.trial = trial;
    this.error = error;
  }

  Result run() throws IOException {
    String ofAll = error;
    if (!fails(NONE)) {
      return search(NONE, ofAll);
    }
    for (LongPredicate some : parts()) {
      if (!fails(some)) {
        return search(some, ofAll);
      }
    }
    return Result.of(Verdict.NO_INPUT, ofAll);
  }

  /** Returns starts and ends of the input, of which one may have a match for the likes of grep. */
  private List<LongPredicate> parts() {
    List<LongPredicate> parts = new ArrayList<>();
    List<LongPredicate> ends = new ArrayList<>();
    for (long length = 1; length < count; length *= 2) {
      long from = count - length;
      parts.add(first(length));
      ends.add(item -> item >= from);
    }
    // Without the first item, a bad one could pass for the header.
    ends.forEach(end -> parts.add(end.or(first(1))));
    parts.addAll(ends);
    return parts;
  }

  /** Takes items that pass, and that are in every run. */
  private Result search(LongPredicate good, String ofAll) throws IOException {
    if (count == 0) {
      return Result.of(Verdict.FLAKY, ofAll);
    }
    long suspect = lengthThatPasses(good);
    Verdict verdict = Verdict.TOGETHER;
    LongPredicate company = good.or(first(suspect));
    for (LongPredicate few : good == NONE ? List.of(NONE, first(1)) : List.of(good)) {
      if (!tips(few, suspect)) {
        continue;
      }
      if (anotherPasses(few, suspect)) {
        verdict =
            few == NONE ? Verdict.ALONE : good == NONE ? Verdict.AFTER_FIRST : Verdict.AMONG_GOOD;
      } else if (LongStream.range(0, suspect).allMatch(few)) {
        verdict = Verdict.ANY;
      } else {
        continue;
      }
      company = few;
      break;
    }
    for (int i = 0; i < REPEATS; i++) {
      if (!tips(company, suspect)) {
        return Result.of(Verdict.FLAKY, ofAll);
      }
    }
    String ofSuspect = error;
    boolean failsWithout = fails(item -> item != suspect);
    if ((failsWithout || !verdict.blamesItem()) && aLongerStartPasses(good, suspect + 1)) {
      return Result.of(Verdict.CUT_SHORT, ofAll);
    }
    return new Result(verdict, ofSuspect, suspect, company, failsWithout);
  }

  /** Returns the length of a start of the input that passes, and fails with one more item. */
  private long lengthThatPasses(LongPredicate good) throws IOException {
    long passing = 0;
    for (long failing = count; failing - passing > 1; ) {
      long middle = (passing + failing) / 2;
      if (fails(good.or(first(middle)))) {
        failing = middle;
      } else {
        passing = middle;
      }
    }
    return passing;
  }

  /** Whether some items pass, and fail with one more. */
  private boolean tips(LongPredicate company, long item) throws IOException {
    return !fails(company) && fails(company.or(only(item)));
  }

  /** Whether another item passes in the suspect's place, or there is none to try. */
  private boolean anotherPasses(LongPredicate company, long suspect) throws IOException {
    long[] others =
        LongStream.of(suspect - 1, suspect + 1, (suspect + count) / 2, count - 1)
            .filter(
                other -> other >= 0 && other < count && other != suspect && !company.test(other))
            .distinct()
            .toArray();
    for (long other : others) {
      if (!fails(company.or(only(other)))) {
        return true;
      }
    }
    return others.length == 0;
  }

  private boolean aLongerStartPasses(LongPredicate good, long length) throws IOException {
    for (long more = 1; length + more < count; more += more < MAX_SET ? 1 : more) {
      if (!fails(good.or(first(length + more)))) {
        return true;
      }
    }
    return false;
  }

  private boolean fails(LongPredicate chosen) throws IOException {
    Optional<String> failure = trial.run(chosen);
    error = failure.orElse(error);
    return failure.isPresent();
  }

  private static LongPredicate first(long length) {
    return item -> item < length;
  }

  private static LongPredicate only(long one) {
    return item -> item == one;
  }
}
