package io.kubemapreduce.examples;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Combiner;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.StepInput;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import java.util.ArrayList;
import java.util.List;

/**
 * Ranks pages, numbered from 0, by their links. Ranks are whole billionths, so the order of the
 * additions cannot change the answer.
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

  /** Turns lines of a source and a target into a list of targets for each page. */
  public static final class Links implements Job {
    /** Gives a list even to a page that is only a target. */
    private static final int NO_TARGET = -1;

    @Override
    public Pipeline<Integer, Integer> define(TaskContext context) {
      return Input.keyValues()
          .map(Codecs.INT, Codecs.INT, Links::map)
          .reduce(Codecs.INT, Codecs.list(Codecs.INT), Links::reduce);
    }

    private static void map(Text source, Text target, Emitter<Integer, Integer> out) {
      int page = target.toInt();
      if (page < 0) {
        throw new IllegalArgumentException("pages are numbered from 0, not " + page);
      }
      out.emit(source.toInt(), page);
      out.emit(page, NO_TARGET);
    }

    private static void reduce(
        Integer page, Iterable<Integer> values, Emitter<Integer, List<Integer>> out) {
      List<Integer> targets = new ArrayList<>();
      for (Integer target : values) {
        if (target != NO_TARGET) {
          targets.add(target);
        }
      }
      out.emit(page, targets);
    }
  }

  /** Gives each page its first rank. */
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
      List<Integer> targets = links.iterator().next();
      out.emit(page, 0L); // Keeps a page that nothing links to.
      for (Integer target : targets) {
        out.emit(target, rank / targets.size());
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
