package io.kubemapreduce.runtime.agent;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.ByteStreams;
import io.kubemapreduce.runtime.engine.shuffle.MapOutputDirectory;
import io.kubemapreduce.runtime.engine.sort.Segment;
import io.kubemapreduce.runtime.model.concurrent.Batches;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.JobId;
import io.kubemapreduce.runtime.model.pod.PodContract;
import io.kubemapreduce.runtime.model.protocol.AgentApi;
import io.kubemapreduce.runtime.model.shuffle.OutputRelease;
import io.kubemapreduce.runtime.storage.commit.OutputReader;
import io.kubemapreduce.runtime.transport.Exchange;
import io.kubemapreduce.runtime.transport.HttpFailure;
import io.kubemapreduce.runtime.transport.JobToken;
import io.kubemapreduce.runtime.transport.Server;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers jobs' requests on one node. All that it knows is on disk, so a restart loses nothing. */
public final class Agent implements Server.Handler {
  private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
  private static final int BUFFER_BYTES = 128 << 10;

  private final byte[] signingKey;
  private final JobDirectories jobs;
  private final Datasets datasets;
  private final BlockCache cache;
  private final Traffic traffic = new Traffic();

  public Agent(byte[] signingKey, JobDirectories jobs, Datasets datasets, BlockCache cache) {
    this.signingKey = signingKey.clone();
    this.jobs = jobs;
    this.datasets = datasets;
    this.cache = cache;
  }

  /** Returns what serves this agent's metrics. */
  public Server.Handler metrics() {
    return new MetricsRoute(traffic, jobs, cache);
  }

  @Override
  public void handle(Exchange exchange) throws IOException {
    if (exchange.path().equals(PodContract.HEALTH_PATH)) {
      exchange.reply("ok");
      return;
    }
    try {
      route(exchange);
    } catch (IOException | RuntimeException e) {
      traffic.failedRequests.inc();
      throw e;
    }
  }

  private void route(Exchange exchange) throws IOException {
    List<String> path = exchange.segments();
    if (path.size() < 5 || !path.get(0).equals("jobs")) {
      throw new HttpFailure(HttpFailure.NOT_FOUND, "no such path");
    }
    JobId job = new JobId(path.get(1), path.get(2), path.get(3));
    exchange.requireToken(JobToken.sign(signingKey, job));
    CacheRoutes blocks = new CacheRoutes(cache, traffic, job.namespace());
    switch (path.get(4)) {
      case AgentApi.STORE -> store(job, AttemptId.parse(path.get(path.size() - 1)), exchange);
      case AgentApi.FETCH -> fetch(job, exchange.json(AgentApi.Fetch.class), exchange);
      case AgentApi.RELEASE -> release(job, exchange.json(OutputRelease.class), exchange);
      case AgentApi.FIND -> find(job, exchange.json(AgentApi.Find.class), exchange);
      case AgentApi.READ -> read(job, exchange.json(AgentApi.Read.class), exchange);
      case AgentApi.SPANS -> blocks.spans(exchange);
      case AgentApi.BLOCK -> blocks.block(exchange);
      case AgentApi.KEEP -> blocks.keep(path.subList(5, path.size()), exchange);
      default -> throw new HttpFailure(HttpFailure.NOT_FOUND, "no such path");
    }
  }

  private void store(JobId job, AttemptId attempt, Exchange exchange) throws IOException {
    try {
      Closeable room =
          jobs.reserve(job, exchange.contentLength(), datasets.installation().jobDiskQuota());
      try (room) {
        new MapOutputDirectory(jobs.of(job)).receive(attempt, exchange.body());
      }
    } catch (HttpFailure | FatalException e) {
      // The sender hears no refusal before it has sent it all.
      ByteStreams.exhaust(exchange.body());
      throw e;
    }
    traffic.mapOutputReceivedBytes.inc(exchange.contentLength());
    exchange.reply("ok");
  }

  private void fetch(JobId job, AgentApi.Fetch request, Exchange exchange) throws IOException {
    if (request.outputs().size() > AgentApi.MAX_OUTPUTS_PER_REQUEST) {
      throw new HttpFailure(
          HttpFailure.TOO_LARGE,
          "a fetch may name " + AgentApi.MAX_OUTPUTS_PER_REQUEST + " outputs");
    }
    MapOutputDirectory outputs = new MapOutputDirectory(jobs.of(job));
    List<Optional<Segment>> segments = new ArrayList<>();
    for (AttemptId output : request.outputs()) {
      segments.add(outputs.find(output, request.slice()));
    }
    long length =
        segments.stream()
            .mapToLong(segment -> Long.BYTES + segment.map(Segment::length).orElse(0L))
            .sum();
    try (DataOutputStream out =
        new DataOutputStream(
            new BufferedOutputStream(exchange.replyWithBytes(length), BUFFER_BYTES))) {
      for (Optional<Segment> segment : segments) {
        out.writeLong(segment.map(Segment::length).orElse(AgentApi.LOST));
        if (segment.isPresent()) {
          send(segment.get(), out);
          traffic.mapOutputServedBytes.inc(segment.get().length());
        }
      }
    }
    LOG.info(
        "Served partition {} of {} maps, {} bytes, to {}/{}",
        request.slice().partition(),
        segments.size(),
        length,
        job.namespace(),
        job.name());
  }

  private void release(JobId job, OutputRelease request, Exchange exchange) throws IOException {
    new MapOutputDirectory(jobs.of(job)).release(request);
    exchange.reply("ok");
  }

  private void find(JobId job, AgentApi.Find request, Exchange exchange) throws IOException {
    OutputReader reader =
        new OutputReader(datasets.open(job.namespace(), request.path()), Batches.PARALLEL);
    exchange.reply(reader.find(request.path(), none -> false));
  }

  private void read(JobId job, AgentApi.Read request, Exchange exchange) throws IOException {
    StoredFile file = request.file();
    checkArgument(request.end() <= file.size(), "bad range: the file ends at byte %s", file.size());
    try (InputStream in =
            datasets
                .open(job.namespace(), file.location())
                .read(file, request.start(), request.end());
        OutputStream out =
            new BufferedOutputStream(
                exchange.replyWithBytes(request.end() - request.start()), BUFFER_BYTES)) {
      traffic.datasetServedBytes.inc(in.transferTo(out));
    }
  }

  private static void send(Segment segment, OutputStream out) throws IOException {
    try (FileChannel file = FileChannel.open(segment.file())) {
      InputStream rest = Channels.newInputStream(file.position(segment.startBytes()));
      new BufferedInputStream(ByteStreams.limit(rest, segment.length()), BUFFER_BYTES)
          .transferTo(out);
    }
  }
}
