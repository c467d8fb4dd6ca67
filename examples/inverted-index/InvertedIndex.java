package io.kubemapreduce.examples;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import java.util.Set;
import java.util.TreeSet;

/** Lists the files that each word is in. */
public final class InvertedIndex implements Job {
  @Override
  public Pipeline<Text, String> define(TaskContext context) {
    return Input.lines()
        .map(Codecs.TEXT, Codecs.STRING, (offset, line, out) -> map(context.inputFile(), line, out))
        .reduce(InvertedIndex::reduce);
  }

  private static void map(String location, Text line, Emitter<Text, String> out) {
    String file = location.substring(location.lastIndexOf('/') + 1);
    for (Text word : line.words()) {
      out.emit(word, file);
    }
  }

  private static void reduce(Text word, Iterable<String> files, Output out) {
    Set<String> distinct = new TreeSet<>();
    files.forEach(distinct::add);
    out.write(word, String.join(" ", distinct));
  }
}
