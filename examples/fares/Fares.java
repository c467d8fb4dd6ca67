package io.kubemapreduce.examples;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Combiner;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;

/**
 * Sums the fares of the trips from each station. It reads Parquet, or JSON lines if the parameter
 * FORMAT is {@code jsonLines}.
 */
public final class Fares implements Job {
  /** Only the columns with these names are read. */
  private record Trip(Text origin, long cents) {}

  @Override
  public Pipeline<Text, Long> define(TaskContext context) {
    boolean isJson = "jsonLines".equals(context.parameters().get("FORMAT"));
    Input<Long, Trip> trips = isJson ? Input.jsonLines(Trip.class) : Input.parquet(Trip.class);
    return trips
        .map(Codecs.TEXT, Codecs.LONG, Fares::map)
        .combine(Combiner.ofLongs(Math::addExact))
        .reduce(Fares::reduce);
  }

  private static void map(Long position, Trip trip, Emitter<Text, Long> out) {
    out.emit(trip.origin(), trip.cents());
  }

  private static void reduce(Text origin, Iterable<Long> fares, Output out) {
    long total = 0;
    for (long cents : fares) {
      total = Math.addExact(total, cents);
    }
    out.write(origin, total);
  }
}
