package io.kubemapreduce.runtime.engine.planning;

import io.kubemapreduce.runtime.model.file.CsvHeader;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.plan.SplitGroups;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the {@link SplitGroups} of a stage. A combiner forgets its keys with each task, so fewer
 * tasks have less to sort and to send. But every slot must have work until the end: so each gets a
 * single split first, and equally many groups after that. If that is more than one, the slots drift
 * apart, so the last splits stay single to even out the finish.
 */
final class SplitGrouper {
  /** Past this, a combiner gains little more, and a retry or a straggler costs much. */
  private static final int MAX_SPLITS_PER_GROUP = 8;

  private static final int MAX_LAST_SPLITS_PER_SLOT = MAX_SPLITS_PER_GROUP / 2;

  private SplitGrouper() {}

  /**
   * Takes the usual size of a split, and how many maps can run at once. Returns null if no two
   * splits would be joined.
   */
  static @Nullable SplitGroups group(List<Split> splits, long splitBytes, long slots) {
    // Pods go where the splits are, for which the scheduler needs all of them from the start.
    if (splits.size() <= 2 * slots
        || splits.stream().anyMatch(split -> !split.holders().isEmpty())) {
      return null;
    }
    int first = (int) slots;
    boolean fitsOneWave = splits.size() - first <= first * MAX_SPLITS_PER_GROUP;
    int last =
        fitsOneWave
            ? 0
            : Math.min(splits.size() / MAX_SPLITS_PER_GROUP, first * MAX_LAST_SPLITS_PER_SLOT);
    List<Integer> sizes = evenSizes(splits.subList(first, splits.size() - last), splitBytes, first);
    if (sizes.stream().allMatch(size -> size == 1)) {
      return null;
    }
    sizes.addAll(Collections.nCopies(last, 1));
    // The largest starts first, and says most.
    Split probe =
        Collections.max(splits.subList(0, first), Comparator.comparingLong(Split::length));
    return new SplitGroups(first, splits.indexOf(probe), sizes);
  }

  /**
   * Cuts the bytes into equal shares, as many for each slot. A split goes to the share that has its
   * middle.
   */
  private static List<Integer> evenSizes(List<Split> splits, long splitBytes, int slots) {
    double totalBytes = (double) splits.stream().mapToLong(Split::length).sum();
    // Splits of many small files are far from full.
    double fullSplits = Math.max(splits.size(), totalBytes / (double) splitBytes);
    double waves = Math.ceil(fullSplits / MAX_SPLITS_PER_GROUP / slots);
    List<Integer> sizes = new ArrayList<>();
    long startBytes = 0;
    long openShare = -1;
    CsvHeader openHeader = null;
    int size = 0;
    for (Split split : splits) {
      long share =
          (long) (((double) startBytes + (double) split.length() / 2) * waves * slots / totalBytes);
      if (size == MAX_SPLITS_PER_GROUP
          || (size > 0
              && (share != openShare || !Objects.equals(split.firstHeader(), openHeader)))) {
        sizes.add(size);
        size = 0;
      }
      openShare = share;
      openHeader = split.firstHeader();
      startBytes += split.length();
      size++;
    }
    sizes.add(size);
    return sizes;
  }
}
