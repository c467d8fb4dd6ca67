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

/** Counts how often each word occurs. */
public final class WordCount implements Job {
  @Override
  public Pipeline<Text, Long> define(TaskContext context) {
    return Input.lines()
        .map(Codecs.TEXT, Codecs.LONG, WordCount::map)
        .combine(Combiner.ofLongs(Long::sum))
        .reduce(WordCount::reduce);
  }

  private static void map(Long offset, Text line, Emitter<Text, Long> out) {
    for (Text word : line.words()) {
      out.emit(word, 1L);
    }
  }

  private static void reduce(Text word, Iterable<Long> counts, Output out) {
    long total = 0;
    for (long count : counts) {
      total += count;
    }
    out.write(word, total);
  }
}
