package io.kubemapreduce.runtime.model.plan;

import static com.google.common.base.Preconditions.checkArgument;

import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.StageId;
import java.util.List;

/**
 * A set of like tasks: where their records come from, what runs on them, and where they go.
 *
 * @param program the name by which a worker loads it
 */
public record Stage(StageId id, Source source, String program, Sink sink, TaskPolicy policy) {
  public Stage {
    checkArgument(
        (source instanceof Source.Shuffle) == (id.role() == Role.REDUCE),
        "%s has the source of another kind of stage",
        id);
  }

  /**
   * Returns a map stage and, unless the shuffle has no partitions, the reduce stage of the same
   * number.
   */
  public static List<Stage> mapReduce(
      int number,
      Source input,
      String program,
      Sink.Shuffle shuffle,
      Sink.Output output,
      TaskPolicy policy) {
    StageId map = new StageId(Role.MAP, number);
    return shuffle.partitions() == 0
        ? List.of(new Stage(map, input, program, output, policy))
        : List.of(
            new Stage(map, input, program, shuffle, policy),
            new Stage(
                new StageId(Role.REDUCE, number),
                new Source.Shuffle(List.of(map)),
                program,
                output,
                policy));
  }

  /** Returns where the last of some stages writes. */
  public static Sink.Output outputOf(List<Stage> stages) {
    if (!stages.isEmpty() && stages.get(stages.size() - 1).sink instanceof Sink.Output output) {
      return output;
    }
    throw new IllegalArgumentException("the last stage has no output");
  }

  /** Returns the input of each task, for a map stage that has been planned. */
  public List<Split> splits() {
    return source instanceof Source.Splits given ? given.splits() : List.of();
  }

  public Stage withSource(Source other) {
    return new Stage(id, other, program, sink, policy);
  }

  public Stage withSink(Sink other) {
    return new Stage(id, source, program, other, policy);
  }
}
