package io.kubemapreduce.runtime.coordinator.simulation;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.id.StageId;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.plan.Step;
import io.kubemapreduce.runtime.model.plan.TaskPolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A seed's small graph of stages. Random edges give chains, joins, diamonds and edges that skip a
 * level.
 */
final class RandomGraph {
  static final String PROGRAM = "model";

  private final Random random;
  private final int nodes;
  private final List<StageId> ids = new ArrayList<>();
  private final ListMultimap<StageId, StageId> producers = LinkedListMultimap.create();

  /** Stages that one stage reads must partition alike, so they share a group. */
  private final Map<StageId, Integer> groups = new HashMap<>();

  RandomGraph(Random random, int nodes, int size) {
    this.random = random;
    this.nodes = nodes;
    for (int i = 0; i < size; i++) {
      add(i == 0 || (i < size - 1 && random.nextInt(3) == 0) ? Role.MAP : Role.REDUCE);
    }
    for (int i = 0; i < size - 1; i++) {
      if (!producers.containsValue(ids.get(i))) {
        List<StageId> readers =
            ids.subList(i + 1, size).stream().filter(id -> id.role() == Role.REDUCE).toList();
        connect(ids.get(i), anyOf(readers));
      }
    }
  }

  Dataflow dataflow(Destination output, TaskPolicy policy) {
    int[] partitions = random.ints(ids.size(), 1, 4).toArray();
    List<Stage> stages = new ArrayList<>();
    for (StageId id : ids) {
      stages.add(
          new Stage(
              id,
              id.role() == Role.MAP ? splits() : new Source.Shuffle(List.copyOf(producers.get(id))),
              List.of(
                  new Pass(
                      "",
                      id.role() == Role.MAP ? Pass.Kind.MAP : Pass.Kind.REDUCE,
                      0,
                      id.equals(Iterables.getLast(ids))
                          ? Sink.Result.UNREAD
                          : new Sink.Shuffle(partitions[groups.get(id)], false))),
              policy));
    }
    return new Dataflow(
        List.of(new Step("", PROGRAM, List.of(Step.FILES), Map.of(), output)), stages, List.of());
  }

  private void add(Role role) {
    StageId id = new StageId(role, 1 + (int) ids.stream().filter(s -> s.role() == role).count());
    if (role == Role.REDUCE) {
      connect(random.nextInt(3) > 0 ? Iterables.getLast(ids) : anyOf(ids), id);
      if (random.nextInt(3) == 0) {
        connect(anyOf(ids), id);
      }
    }
    groups.put(id, ids.size());
    ids.add(id);
  }

  private void connect(StageId producer, StageId reader) {
    if (!producers.containsEntry(reader, producer)) {
      producers.put(reader, producer);
      int from = groups.get(producer);
      int to = groups.get(producers.get(reader).get(0));
      groups.replaceAll((id, group) -> group == from ? to : group);
    }
  }

  private Source splits() {
    int count =
        ids.size() > 1 && random.nextInt(12) == 0 ? 0 : random.nextInt(1, ids.size() > 2 ? 4 : 7);
    List<Split> splits = new ArrayList<>();
    while (splits.size() < count) {
      int holder = random.nextInt(nodes);
      splits.add(
          ModelCluster.split(
              splits.size(),
              random.nextInt(1, 100),
              List.of("node-" + holder, "node-" + (holder + 1) % nodes)));
    }
    return new Source.Splits(splits);
  }

  private StageId anyOf(List<StageId> stages) {
    return stages.get(random.nextInt(stages.size()));
  }
}
