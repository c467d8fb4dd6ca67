package io.kubemapreduce.examples;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import java.util.List;

/** Finds each year's highest temperature in lines such as {@code 1950-07-14,harbour,20}. */
public final class MaxTemperature implements Job {
  @Override
  public Pipeline<Integer, Integer> define(TaskContext context) {
    return Input.lines()
        .map(Codecs.INT, Codecs.INT, MaxTemperature::map)
        // The maximum of maxima is the maximum, so it does not matter how often this runs.
        .combine(Math::max)
        .reduce(MaxTemperature::reduce);
  }

  private static void map(Long offset, Text line, Emitter<Integer, Integer> out) {
    if (line.isEmpty()) {
      return;
    }
    List<Text> fields = line.split(',');
    int year = fields.get(0).slice(0, 4).toInt();
    out.emit(year, fields.get(2).toInt());
  }

  private static void reduce(Integer year, Iterable<Integer> temperatures, Output out) {
    int highest = Integer.MIN_VALUE;
    for (int temperature : temperatures) {
      highest = Math.max(highest, temperature);
    }
    out.write(year, highest);
  }
}
