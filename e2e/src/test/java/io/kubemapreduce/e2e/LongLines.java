package io.kubemapreduce.e2e;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;

/** A user's job that the image does not hold: the offsets of long lines, by length. */
public final class LongLines implements Job {
  @Override
  public Pipeline<?, ?> define(TaskContext context) {
    long minLength = Long.parseLong(context.parameter("MIN_LENGTH"));
    return Input.lines()
        .map(
            Codecs.LONG,
            Codecs.LONG,
            (offset, line, out) -> {
              long length = line.toString().length();
              if (length >= minLength) {
                out.emit(length, offset);
              } else {
                context.counter("lines", "short").increment();
              }
            });
  }
}
