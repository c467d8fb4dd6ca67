package io.kubemapreduce.examples;

import io.kubemapreduce.api.Codec;
import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.TaskContext;
import java.util.StringJoiner;

/** Lists each year's temperatures, warmest first. The shuffle does all the sorting. */
public final class SecondarySort implements Job {
  private record Reading(int year, int temperature) {}

  private static final Codec<Reading> WARMEST_FIRST =
      Codecs.record(Reading.class, Codecs.INT, Codecs.descending(Codecs.INT));

  @Override
  public Pipeline<?, ?> define(TaskContext context) {
    return Input.csv()
        .map(WARMEST_FIRST, Codecs.INT, SecondarySort::map)
        .groupBy(Codecs.INT, Reading::year)
        .reduce(SecondarySort::reduce);
  }

  private static void map(Long offset, Row row, Emitter<Reading, Integer> out) {
    Reading reading = new Reading(row.get(0).slice(0, 4).toInt(), row.get(2).toInt());
    out.emit(reading, reading.temperature());
  }

  private static void reduce(Reading warmest, Iterable<Integer> temperatures, Output out) {
    StringJoiner line = new StringJoiner(" ");
    temperatures.forEach(temperature -> line.add(temperature.toString()));
    out.write(warmest.year(), line.toString());
  }
}
