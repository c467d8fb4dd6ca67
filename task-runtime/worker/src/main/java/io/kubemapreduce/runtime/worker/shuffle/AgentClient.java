package io.kubemapreduce.runtime.worker.shuffle;

import io.kubemapreduce.runtime.engine.input.source.NodeCaches;
import io.kubemapreduce.runtime.engine.input.source.NodeFiles;
import io.kubemapreduce.runtime.engine.shuffle.FetchSpace;
import io.kubemapreduce.runtime.engine.shuffle.Shuffle;
import io.kubemapreduce.runtime.engine.sort.Run;
import io.kubemapreduce.runtime.engine.sort.RunDestination;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.model.concurrent.Backoff;
import io.kubemapreduce.runtime.model.concurrent.Batches;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.counter.Distance;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.ByteRange;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.protocol.AgentApi;
import io.kubemapreduce.runtime.model.shuffle.KeyRange;
import io.kubemapreduce.runtime.model.shuffle.OutputRelease;
import io.kubemapreduce.runtime.model.shuffle.Slice;
import io.kubemapreduce.runtime.transport.Client;
import io.kubemapreduce.runtime.transport.HttpFailure;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One job's way to all the agents. */
public final class AgentClient implements Shuffle, NodeFiles, NodeCaches {
  private static final Logger LOG = LoggerFactory.getLogger(AgentClient.class);

  /** Long enough for an agent to restart. */
  private static final Duration PUBLISH_TIMEOUT = Duration.ofSeconds(30);

  /** An agent is busy for as long as the namespace's other transfers last. */
  private static final Duration BUSY_TIMEOUT = Duration.ofMinutes(10);

  /** A job can do without the cache, and so does not wait for it. */
  private static final Set<String> CACHE_VERBS =
      Set.of(AgentApi.SPANS, AgentApi.BLOCK, AgentApi.KEEP);

  @FunctionalInterface
  private interface Request<T> {
    T send(String target) throws IOException;
  }

  private final Client client;
  private final NodeDirectory nodes;

  public AgentClient(Client client, NodeDirectory nodes) {

    this.client = client;
    this.nodes = nodes;
  }

  @Override
  public Optional<RunDestination> destinationOf(AttemptId attempt) {
    return Optional.of(content -> tryStream(attempt, content));
  }

  @Override
  public void publish(AttemptId attempt, Path run) throws IOException {
    Request<Path> upload =
        target -> {
          client.upload(target + "/" + attempt, run);
          return run;
        };
    Backoff backoff = new Backoff(PUBLISH_TIMEOUT);
    while (true) {
      try {
        ask(nodes.ownNode(), AgentApi.STORE, upload);
        return;
      } catch (IOException e) {
        if (e.getCause() instanceof HttpFailure refusal
            && refusal.status() == HttpFailure.DISK_FULL) {
          throw e;
        }
        backoff.pauseOrThrow(e);
      }
    }
  }

  @Override
  public Map<AttemptId, Segment> fetch(
      String node, List<AttemptId> outputs, Slice slice, FetchSpace space) throws IOException {
    return ask(
        node,
        AgentApi.FETCH,
        target -> {
          try (InputStream answer = client.stream(target, new AgentApi.Fetch(outputs, slice))) {
            return receive(new DataInputStream(answer), outputs, slice.keys(), space);
          }
        });
  }

  /**
   * Tells each node once, in the background. One that does not hear keeps the files until the job
   * ends.
   */
  public void release(OutputRelease release) {
    OutputRelease request = new OutputRelease(release.stage(), release.throughEpoch(), List.of());
    Threads.Action<String> tell =
        node -> {
          try {
            ask(node, AgentApi.RELEASE, target -> client.call(target, request, String.class));
          } catch (IOException e) {
            LOG.warn("The output of {} stays for now: {}", release.stage(), Causes.describe(e));
          }
        };
    Threads.daemons("release")
        .newThread(
            new FutureTask<>(
                () -> {
                  Batches.PARALLEL.forEach(release.nodes(), tell);
                  return release;
                }))
        .start();
  }

  @Override
  public List<StoredFile> find(String node, Location path) throws IOException {
    return List.of(
        ask(
            node,
            AgentApi.FIND,
            target -> client.call(target, new AgentApi.Find(path), StoredFile[].class)));
  }

  @Override
  public InputStream read(String node, StoredFile file, long start, long end) throws IOException {
    return ask(
        node, AgentApi.READ, target -> client.stream(target, new AgentApi.Read(file, start, end)));
  }

  @Override
  public Distance distanceTo(String node) throws IOException {
    return nodes.distanceTo(node);
  }

  @Override
  public Optional<NodeCaches> caches() {
    return Optional.of(this);
  }

  @Override
  public Map<String, List<ByteRange>> spans(String node, List<String> keys) throws IOException {
    return ask(
            node,
            AgentApi.SPANS,
            target ->
                client.call(target, new AgentApi.CachedKeys(keys), AgentApi.CachedSpans.class))
        .byKey();
  }

  @Override
  public Optional<byte[]> findBlock(String node, String key, long offset) throws IOException {
    try (InputStream block =
        ask(
            node,
            AgentApi.BLOCK,
            target -> client.stream(target, new AgentApi.FindBlock(key, offset)))) {
      return Optional.of(block.readAllBytes()).filter(bytes -> bytes.length > 0);
    }
  }

  @Override
  public void keepBlock(String key, ByteRange span, byte[] stored) throws IOException {
    ask(
        ownNode(),
        AgentApi.KEEP,
        target -> {
          client.upload(
              target + "/" + key + "/" + span.startBytes() + "/" + span.endBytes(), stored);
          return span;
        });
  }

  @Override
  public String ownNode() {
    return nodes.ownNode();
  }

  /**
   * Tries once. An agent that breaks off may have no chance to say why, so waiting for it and
   * reporting its refusal are left to {@link #publish}.
   */
  private Optional<Run> tryStream(AttemptId attempt, RunDestination.Content content)
      throws IOException {
    AtomicReference<Run> run = new AtomicReference<>();
    try {
      return ask(
          ownNode(),
          AgentApi.STORE,
          target -> {
            client.upload(target + "/" + attempt, out -> run.set(content.writeTo(out)));
            return Optional.ofNullable(run.get());
          });
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      LOG.info("The output of {} goes by way of a file: {}", attempt, Causes.describe(e));
      return Optional.empty();
    }
  }

  private <T> T ask(String node, String verb, Request<T> request) throws IOException {
    try {
      return send(
          nodes.agentOf(node) + "/" + verb,
          request,
          CACHE_VERBS.contains(verb) ? Duration.ZERO : BUSY_TIMEOUT);
    } catch (IOException e) {
      nodes.forget();
      throw new IOException("the agent on " + node + " failed: " + Causes.describe(e), e);
    } catch (FatalException e) {
      throw new FatalException("On " + node + ": " + e.getMessage(), e);
    }
  }

  private static <T> T send(String target, Request<T> request, Duration timeoutIfBusy)
      throws IOException {
    Backoff backoff = new Backoff(timeoutIfBusy);
    while (true) {
      try {
        return request.send(target);
      } catch (HttpFailure e) {
        if (e.status() != HttpFailure.TOO_MANY_REQUESTS) {
          throw e;
        }
        backoff.pauseOrThrow(e);
      }
    }
  }

  private static Map<AttemptId, Segment> receive(
      DataInputStream answer, List<AttemptId> outputs, KeyRange keys, FetchSpace space)
      throws IOException {
    Map<AttemptId, Segment> segments = new HashMap<>();
    try (FetchSpace.Receiver pieces = space.newReceiver()) {
      for (AttemptId output : outputs) {
        long length = answer.readLong();
        boolean hasLargeBlocks = answer.readBoolean();
        if (length != AgentApi.LOST) {
          segments.put(output, pieces.receive(answer, length, keys, hasLargeBlocks));
        }
      }
      pieces.keep();
    }
    return segments;
  }
}
