package io.kubemapreduce.operator;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates Events in the background. They are only news, so no job waits or fails for one. */
final class EventSender {
  private static final Logger LOG = LoggerFactory.getLogger(EventSender.class);
  private static final int BACKLOG = 1_000;

  private final Executor sender =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(BACKLOG),
          new ThreadPoolExecutor.DiscardOldestPolicy());

  void send(KubernetesClient client, Event event) {
    sender.execute(
        () -> {
          try {
            client.resource(event).create();
          } catch (KubernetesClientException e) {
            LOG.warn(
                "Could not create an Event for {}: {}",
                event.getInvolvedObject().getName(),
                e.getMessage());
          }
        });
  }
}
