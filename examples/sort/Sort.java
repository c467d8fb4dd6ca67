package io.kubemapreduce.examples;

import static io.kubemapreduce.api.Nothing.NOTHING;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;

/** Sorts lines by their bytes. Each line becomes a key, and the shuffle does the rest. */
public final class Sort implements Job {
  @Override
  public Pipeline<Text, Nothing> define(TaskContext context) {
    return Input.lines()
        .map(Codecs.TEXT, Codecs.NOTHING, (offset, line, out) -> out.emit(line, NOTHING));
  }
}
