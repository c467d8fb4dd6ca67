package io.kubemapreduce.runtime.runner.local;

import io.kubemapreduce.runtime.model.protocol.Coordination;
import io.kubemapreduce.runtime.model.protocol.FetchedProgram;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.MapOutputPage;
import io.kubemapreduce.runtime.model.protocol.MapOutputQuery;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import io.kubemapreduce.runtime.model.protocol.Order;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.protocol.WorkerId;
import io.kubemapreduce.runtime.model.sync.NodeView;
import java.util.List;

/** Stands in for the coordinator of a map that runs by itself, which only announces its uploads. */
final class NoCoordinator implements Coordination {
  @Override
  public boolean pin(FetchedProgram program) {
    return true;
  }

  @Override
  public boolean register(OpenedUpload upload) {
    return true;
  }

  @Override
  public Order next(WorkerId worker) {
    return Order.EXIT;
  }

  @Override
  public boolean heartbeat(Heartbeat heartbeat) {
    return true;
  }

  @Override
  public MapOutputPage mapOutputs(MapOutputQuery query) {
    return new MapOutputPage(List.of(), false);
  }

  @Override
  public boolean succeeded(TaskResult result) {
    return false;
  }

  @Override
  public boolean failed(TaskFailure failure) {
    return false;
  }

  @Override
  public List<NodeView> nodes() {
    return List.of();
  }
}
