package io.kubemapreduce.examples;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.TaskContext;

/** Finds each year's mean temperature in rows such as {@code 1950-07-14,harbour,20}. */
public final class MeanTemperature implements Job {
  /** A mean of means is not the mean, so the combiner adds these and only the reducer divides. */
  private record Total(long sum, long count) {
    static Total of(int temperature) {
      return new Total(temperature, 1);
    }

    Total plus(Total other) {
      return new Total(sum + other.sum, count + other.count);
    }
  }

  @Override
  public Pipeline<?, ?> define(TaskContext context) {
    return Input.csv()
        .map(Codecs.INT, Codecs.INT, MeanTemperature::map)
        .combine(Codecs.record(Total.class), Total::of, Total::plus)
        .reduce(MeanTemperature::reduce);
  }

  private static void map(Long offset, Row row, Emitter<Integer, Integer> out) {
    int year = row.get(0).slice(0, 4).toInt();
    out.emit(year, row.get(2).toInt());
  }

  private static void reduce(Integer year, Iterable<Total> totals, Output out) {
    Total all = new Total(0, 0);
    for (Total total : totals) {
      all = all.plus(total);
    }
    out.write(year, (double) all.sum() / all.count());
  }
}
