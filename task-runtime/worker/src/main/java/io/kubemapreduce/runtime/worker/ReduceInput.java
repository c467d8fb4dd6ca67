package io.kubemapreduce.runtime.worker;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.engine.sort.Boundaries;
import io.kubemapreduce.runtime.engine.sort.Merger;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.shuffle.KeyRange;
import io.kubemapreduce.runtime.model.shuffle.Slice;
import io.kubemapreduce.runtime.worker.shuffle.PartitionFetcher;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Brings a reducer its share of the output that it reads, and merges it. */
final class ReduceInput {
  /** The ranges of a total order, and the digest of the output that they were chosen for. */
  record Ranges(long inputDigest, List<KeyRange> byPartition) {}

  private final Assignment assignment;
  private final WorkerClients clients;
  private final SortSpace space;
  private final Merger merger;
  private List<PartitionFetcher.Piece> pieces = List.of();

  ReduceInput(Assignment assignment, WorkerClients clients, SortSpace space) {
    this.assignment = assignment;
    this.clients = clients;
    this.space = space;
    merger = space.merger();
  }

  /** Waits for all of the output, and returns the records in order. */
  RecordCursor open(Map<StageId, Ranges> knownRanges) throws IOException {
    int partition = assignment.attempt().task().index();
    List<Segment> segments =
        requireNonNull(assignment.shuffleInput()).cutsRanges()
            ? fetchRange(partition, knownRanges)
            : fetch(Slice.of(partition));
    for (PartitionFetcher.Piece piece : pieces) {
      Distance distance = clients.shuffle().distanceTo(piece.output().node());
      space.counters().add(EngineCounter.REDUCE_SHUFFLE_BYTES, piece.segment().length());
      space.counters().add(distance.shuffleBytes(), piece.segment().length());
    }
    return merger.merge(segments);
  }

  long digest() {
    return PartitionFetcher.digestOf(pieces);
  }

  /** Returns the attempt that a segment came from, if it was fetched. */
  Optional<AttemptId> sourceOf(Segment segment) {
    return pieces.stream()
        .filter(piece -> piece.segment().equals(segment))
        .map(piece -> piece.output().attempt())
        .findFirst();
  }

  /**
   * Every reducer works out the same ranges from the same samples, so nobody has to hand them out.
   */
  private List<Segment> fetchRange(int partition, Map<StageId, Ranges> knownRanges)
      throws IOException {
    StageId stage = assignment.attempt().stage();
    Ranges ranges = knownRanges.get(stage);
    while (true) {
      if (ranges == null) {
        List<KeyRange> chosen = Boundaries.choose(fetch(Slice.SAMPLES), assignment.tasks(), merger);
        ranges = new Ranges(digest(), chosen);
        knownRanges.put(stage, ranges);
      }
      List<Segment> segments = fetch(Slice.of(ranges.byPartition().get(partition)));
      if (digest() == ranges.inputDigest()) {
        return segments;
      }
      ranges = null; // A map has run again since, with other output.
    }
  }

  private List<Segment> fetch(Slice slice) throws IOException {
    PartitionFetcher.Download download =
        (node, outputs) -> clients.shuffle().fetch(node, outputs, slice, space.scratch());
    pieces =
        new PartitionFetcher(assignment, clients.mapOutputs(), download, PartitionFetcher.REQUESTS)
            .fetchAll(space.counters());
    return pieces.stream().map(PartitionFetcher.Piece::segment).toList();
  }
}
