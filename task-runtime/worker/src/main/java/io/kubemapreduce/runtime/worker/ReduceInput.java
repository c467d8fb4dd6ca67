package io.kubemapreduce.runtime.worker;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.engine.sort.Boundaries;
import io.kubemapreduce.runtime.engine.sort.Merger;
import io.kubemapreduce.runtime.engine.sort.RecordCursor;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.engine.sort.SortSpace;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.protocol.Assignment;
import io.kubemapreduce.runtime.model.shuffle.KeyRange;
import io.kubemapreduce.runtime.model.shuffle.Slice;
import io.kubemapreduce.runtime.worker.shuffle.PartitionFetcher;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Brings a reducer its share of every map's output, and merges it. */
final class ReduceInput {
  /** The ranges of a total order, and the digest of the map output that they were chosen for. */
  record Ranges(long inputDigest, List<KeyRange> byPartition) {}

  private final Assignment assignment;
  private final WorkerClients links;
  private final SortSpace space;
  private final Merger merger;
  private @Nullable PartitionFetcher fetcher;

  ReduceInput(Assignment assignment, WorkerClients links, SortSpace space) {
    this.assignment = assignment;
    this.links = links;
    this.space = space;
    merger = space.merger();
  }

  /** Waits for all the maps, and returns the records in order. */
  RecordCursor open(JobResources job) throws IOException {
    int partition = assignment.attempt().task().index();
    List<Segment> segments =
        job.spec().reduceOrDefault().cutsRanges()
            ? fetchRange(partition, job)
            : fetch(Slice.of(partition));
    requireNonNull(fetcher).count();
    return merger.merge(segments);
  }

  long digest() {
    return requireNonNull(fetcher).inputDigest();
  }

  /** Returns the map attempt that a segment came from, if it was fetched. */
  Optional<AttemptId> sourceOf(Segment segment) {
    return Optional.ofNullable(fetcher).flatMap(last -> last.sourceOf(segment));
  }

  /**
   * Every reducer works out the same ranges from the same samples, so nobody has to hand them out.
   */
  private List<Segment> fetchRange(int partition, JobResources job) throws IOException {
    Ranges ranges = job.knownRanges().get();
    while (true) {
      if (ranges == null) {
        List<KeyRange> chosen =
            Boundaries.choose(
                fetch(Slice.SAMPLES), job.spec().reduceOrDefault().partitionsOrDefault(), merger);
        ranges = new Ranges(digest(), chosen);
        job.knownRanges().set(ranges);
      }
      List<Segment> segments = fetch(Slice.of(ranges.byPartition().get(partition)));
      if (digest() == ranges.inputDigest()) {
        return segments;
      }
      ranges = null; // A map has run again since, with other output.
    }
  }

  private List<Segment> fetch(Slice slice) throws IOException {
    fetcher = new PartitionFetcher(assignment, slice, links.coordination(), links.shuffle(), space);
    return fetcher.fetchAll();
  }
}
