package io.kubemapreduce.runtime.coordinator;

import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.sync.NodeView;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import io.kubemapreduce.runtime.model.sync.SyncResponse;
import io.kubemapreduce.runtime.transport.Exchange;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** What a coordinator's pod runs. */
public interface JobHost {
  /**
   * Returns the job's last status.
   *
   * @throws IOException if this coordinator cannot go on, though a successor might
   */
  Progress run(NodeFiles nodeFiles) throws IOException, InterruptedException;

  /** Answers the operator, as {@link SyncRequest} describes. */
  SyncResponse sync(SyncRequest request) throws IOException;

  /** Answers one of the job's own pods, whose token has been checked. */
  void serve(Exchange exchange) throws IOException;

  List<NodeView> nodes() throws IOException;

  /**
   * Waits, at most this long each, for the workers and the operator to hear that the job is over.
   */
  void awaitFarewells(Duration patience) throws IOException;
}
