package example;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Combiner;
import io.kubemapreduce.api.Counter;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Counts how often each word occurs. Each task gets an instance of its own. */
public final class WordCount implements Job {
  private static final Pattern WORD = Pattern.compile("\\w+", Pattern.UNICODE_CHARACTER_CLASS);

  private int minLength;
  private Counter tooShort;

  @Override
  public Pipeline<String, Long> define(TaskContext context) {
    minLength = Integer.parseInt(context.parameter("MIN_LENGTH"));
    tooShort = context.counter("words", "tooShort");
    return Input.lines()
        .map(Codecs.STRING, Codecs.LONG, this::map)
        .combine(Combiner.ofLongs(Long::sum))
        .reduce(this::reduce);
  }

  private void map(Long offset, Text line, Emitter<String, Long> out) {
    Matcher words = WORD.matcher(line.toString().toLowerCase(Locale.ROOT));
    while (words.find()) {
      String word = words.group();
      if (word.length() < minLength) {
        tooShort.increment();
      } else {
        out.emit(word, 1L);
      }
    }
  }

  private void reduce(String word, Iterable<Long> counts, Output out) {
    long total = 0;
    for (long count : counts) {
      total += count;
    }
    out.write(word, total);
  }
}
