package io.kubemapreduce.runtime.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.kubemapreduce.runtime.engine.sort.Boundaries;
import io.kubemapreduce.runtime.engine.sort.KeyGrouper;
import io.kubemapreduce.runtime.engine.sort.Merger;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.protocol.ShuffleInput;
import io.kubemapreduce.runtime.model.shuffle.KeyRange;
import io.kubemapreduce.runtime.model.shuffle.Slice;
import io.kubemapreduce.runtime.worker.shuffle.PartitionFetcher;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Brings a reducer its share of the output that it reads, and merges it. */
record ReduceInput(Assignment assignment, InputFetcher fetcher, Merger merger) {
  /** The ranges of a total order, and the digest of the output that they were chosen for. */
  record Ranges(long inputDigest, List<KeyRange> byPartition) {}

  /** Waits for all of the output, and returns the records in order. */
  RecordCursor open(Map<StageId, Ranges> knownRanges, KeyGrouper keys) throws IOException {
    ShuffleInput input = requireNonNull(assignment.shuffleInput());
    int partition = assignment.attempt().task().index();
    List<PartitionFetcher.Piece> pieces =
        input.cutsRanges()
            ? fetchRange(input, partition, knownRanges)
            : fetcher.fetch(input, Slice.of(partition));
    fetcher.count(pieces);
    List<List<Segment>> byInput =
        input.producers().stream()
            .map(
                stage ->
                    pieces.stream()
                        .filter(piece -> piece.output().attempt().stage().equals(stage))
                        .map(PartitionFetcher.Piece::segment)
                        .toList())
            .toList();
    return merger.mergeInputs(byInput, keys);
  }

  /**
   * Every reducer works out the same ranges from the same samples, so nobody has to hand them out.
   */
  private List<PartitionFetcher.Piece> fetchRange(
      ShuffleInput input, int partition, Map<StageId, Ranges> knownRanges) throws IOException {
    StageId stage = assignment.attempt().stage();
    Ranges ranges = knownRanges.get(stage);
    while (true) {
      if (ranges == null) {
        List<Segment> samples =
            Lists.transform(fetcher.fetch(input, Slice.SAMPLES), PartitionFetcher.Piece::segment);
        ranges =
            new Ranges(
                fetcher.digestOf(input), Boundaries.choose(samples, assignment.tasks(), merger));
        knownRanges
            .keySet()
            .removeIf(other -> other.number() == stage.number()); // Those of past rounds.
        knownRanges.put(stage, ranges);
      }
      List<PartitionFetcher.Piece> pieces =
          fetcher.fetch(input, Slice.of(ranges.byPartition().get(partition)));
      if (fetcher.digestOf(input) == ranges.inputDigest()) {
        return pieces;
      }
      ranges = null; // A map has run again since, with other output.
    }
  }
}
