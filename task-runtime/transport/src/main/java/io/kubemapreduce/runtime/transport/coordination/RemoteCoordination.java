package io.kubemapreduce.runtime.transport.coordination;

import io.kubemapreduce.runtime.model.concurrent.Backoff;
import io.kubemapreduce.runtime.model.protocol.Coordination;
import io.kubemapreduce.runtime.model.protocol.FetchedProgram;
import io.kubemapreduce.runtime.model.protocol.Heartbeat;
import io.kubemapreduce.runtime.model.protocol.MapOutputPage;
import io.kubemapreduce.runtime.model.protocol.MapOutputQuery;
import io.kubemapreduce.runtime.model.protocol.OpenedUpload;
import io.kubemapreduce.runtime.model.protocol.Order;
import io.kubemapreduce.runtime.model.protocol.TaskFailure;
import io.kubemapreduce.runtime.model.protocol.TaskResult;
import io.kubemapreduce.runtime.model.protocol.WorkerSlot;
import io.kubemapreduce.runtime.model.sync.NodeView;
import io.kubemapreduce.runtime.transport.Client;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A coordinator in another pod, whose address is {@code host:port}. */
public record RemoteCoordination(Client client, String address) implements Coordination {
  /** The operator removes the workers of a dead coordinator sooner, unless it is away itself. */
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  @Override
  public Order next(WorkerSlot slot) throws IOException {
    return call(CoordinationRoutes.NEXT, slot, Order.class);
  }

  @Override
  public boolean heartbeat(Heartbeat heartbeat) throws IOException {
    return call(CoordinationRoutes.HEARTBEAT, heartbeat, Boolean.class);
  }

  @Override
  public boolean pin(FetchedProgram program) throws IOException {
    return call(CoordinationRoutes.PIN, program, Boolean.class);
  }

  @Override
  public boolean register(OpenedUpload upload) throws IOException {
    return call(CoordinationRoutes.REGISTER, upload, Boolean.class);
  }

  @Override
  public MapOutputPage mapOutputs(MapOutputQuery query) throws IOException {
    return call(CoordinationRoutes.MAP_OUTPUTS, query, MapOutputPage.class);
  }

  @Override
  public boolean succeeded(TaskResult result) throws IOException {
    return call(CoordinationRoutes.SUCCEEDED, result, Boolean.class);
  }

  @Override
  public boolean failed(TaskFailure failure) throws IOException {
    return call(CoordinationRoutes.FAILED, failure, Boolean.class);
  }

  @Override
  public List<NodeView> nodes() throws IOException {
    return List.of(call(CoordinationRoutes.NODES, Map.of(), NodeView[].class));
  }

  private <T> T call(String path, Object request, Class<T> answerType) throws IOException {
    return Backoff.retry(TIMEOUT, () -> client.call(address + path, request, answerType));
  }
}
