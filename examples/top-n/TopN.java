package io.kubemapreduce.examples;

import static io.kubemapreduce.api.Nothing.NOTHING;

import io.kubemapreduce.api.Codec;
import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Emitter;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Mapper;
import io.kubemapreduce.api.Nothing;
import io.kubemapreduce.api.Output;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.Reducer;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** Finds the tallest trees, in lines of a name, a tab and a height. It needs one partition. */
public final class TopN implements Job {
  private record Tree(int height, Text name) {}

  private static final Codec<Tree> TALLEST_FIRST =
      Codecs.record(Tree.class, Codecs.descending(Codecs.INT), Codecs.TEXT);

  @Override
  public Pipeline<?, ?> define(TaskContext context) {
    int limit = Integer.parseInt(context.parameter("LIMIT"));
    return Input.keyValues()
        .map(TALLEST_FIRST, Codecs.NOTHING, new Shortlist(limit))
        .reduce(new First(limit));
  }

  /** Sends on only the tallest of its split, since no other tree can win. */
  private static final class Shortlist implements Mapper<Text, Text, Tree, Nothing> {
    private final Queue<Tree> worstFirst =
        new PriorityQueue<>(
            Comparator.comparingInt(Tree::height)
                .thenComparing(Tree::name, Comparator.reverseOrder()));
    private final int limit;

    Shortlist(int limit) {
      this.limit = limit;
    }

    @Override
    public void map(Text name, Text height, Emitter<Tree, Nothing> out) {
      worstFirst.add(new Tree(height.toInt(), name));
      if (worstFirst.size() > limit) {
        worstFirst.remove();
      }
    }

    @Override
    public void cleanup(Emitter<Tree, Nothing> out) {
      worstFirst.forEach(tree -> out.emit(tree, NOTHING));
    }
  }

  /** Writes the first trees that arrive. */
  private static final class First implements Reducer<Tree, Nothing> {
    private int left;

    First(int limit) {
      left = limit;
    }

    @Override
    public void reduce(Tree tree, Iterable<Nothing> copies, Output out) {
      copies.forEach(
          copy -> {
            if (left-- > 0) {
              out.write(tree.name(), tree.height());
            }
          });
    }
  }
}
