package io.kubemapreduce.examples;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Combiner;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.StepInput;
import io.kubemapreduce.api.TaskContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Ranks numbered pages by their links. Ranks are whole billionths, so the order of the additions
 * cannot change the answer.
 */
public final class PageRank {
  private static final long ONE = 1_000_000_000;
  private static final long DAMPING_PERCENT = 85;

  private PageRank() {}

  private static StepInput<Integer, List<Integer>> links() {
    return Input.fromStep(Codecs.INT, Codecs.list(Codecs.INT));
  }

  private static StepInput<Integer, Long> ranks() {
    return Input.fromStep(Codecs.INT, Codecs.LONG);
  }

  /** Turns lines of a source and a target into a list of targets for each source. */
  public static final class Links implements Job {
    @Override
    public Pipeline<Integer, Integer> define(TaskContext context) {
      return Input.keyValues()
          .map(
              Codecs.INT,
              Codecs.INT,
              (source, target, out) -> out.emit(source.toInt(), target.toInt()))
          .reduce(Codecs.INT, Codecs.list(Codecs.INT), Links::reduce);
    }

    private static void reduce(
        Integer page, Iterable<Integer> values, Emitter<Integer, List<Integer>> out) {
      List<Integer> targets = new ArrayList<>();
      values.forEach(targets::add);
      out.emit(page, targets);
    }
  }

  /** Gives each source its first rank. The other pages have nothing to share. */
  public static final class Start implements Job {
    @Override
    public Pipeline<Integer, Long> define(TaskContext context) {
      return links().map(Codecs.INT, Codecs.LONG, (page, targets, out) -> out.emit(page, ONE));
    }
  }

  /** Shares each page's rank among its targets. */
  public static final class Spread implements Job {
    @Override
    public Pipeline<Integer, ?> define(TaskContext context) {
      return ranks()
          .named("ranks")
          .unchanged()
          .join(links().named("links").unchanged())
          .reduce(Codecs.INT, Codecs.LONG, Spread::reduce);
    }

    private static void reduce(
        Integer page,
        Iterable<Long> ranks,
        Iterable<List<Integer>> links,
        Emitter<Integer, Long> out) {
      long rank = ranks.iterator().next();
      out.emit(page, 0L); // Keeps a page that nothing links to.
      for (List<Integer> targets : links) {
        Long share = rank / targets.size();
        targets.forEach(target -> out.emit(target, share));
      }
    }
  }

  /** Adds up each page's shares to its new rank. */
  public static final class Sum implements Job {
    @Override
    public Pipeline<Integer, Long> define(TaskContext context) {
      return ranks()
          .unchanged()
          .combine(Combiner.ofLongs(Long::sum))
          .reduce(Codecs.INT, Codecs.LONG, Sum::reduce);
    }

    private static void reduce(Integer page, Iterable<Long> shares, Emitter<Integer, Long> out) {
      long total = 0;
      for (long share : shares) {
        total += share;
      }
      out.emit(page, ONE * (100 - DAMPING_PERCENT) / 100 + total * DAMPING_PERCENT / 100);
    }
  }
}
