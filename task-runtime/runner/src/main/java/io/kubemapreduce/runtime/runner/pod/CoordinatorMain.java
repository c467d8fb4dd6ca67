package io.kubemapreduce.runtime.runner.pod;

import com.google.common.util.concurrent.Uninterruptibles;
import io.kubemapreduce.runtime.coordinator.Coordinator;
import io.kubemapreduce.runtime.coordinator.JobHost;
import io.kubemapreduce.runtime.model.plan.Trial;
import io.kubemapreduce.runtime.model.pod.PodContract;
import io.kubemapreduce.runtime.model.sync.SyncRequest;
import io.kubemapreduce.runtime.runner.hadoop.DriverHost;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import io.kubemapreduce.runtime.transport.Server;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job's coordinator. It exits with 0 once the job has ended, whether or not that succeeded. */
public final class CoordinatorMain {
  private static final Logger LOG = LoggerFactory.getLogger(CoordinatorMain.class);
  private static final Path TERMINATION_LOG = Path.of("/dev/termination-log");
  private static final Duration FAREWELL_PATIENCE = Duration.ofSeconds(3);

  /**
   * SIGTERM may mean an eviction, so it discards nothing. This is the operator's time to say more.
   */
  private static final Duration ABORT_PATIENCE = Duration.ofSeconds(3);

  private static final Duration CLEAN_UP_PATIENCE = Duration.ofSeconds(20);

  private CoordinatorMain() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    PodEnvironment pod = new PodEnvironment();
    JobHost coordinator =
        pod.manifest.spec().runsHadoop()
            ? new DriverHost(
                pod.manifest,
                pod.s3,
                pod.stores,
                new Scratch(Path.of(PodContract.SCRATCH_DIRECTORY), "stages"))
            : new Coordinator(
                pod.manifest, pod.s3, pod.stores, PodEnvironment.BASE_DIRECTORY, Trial.NONE);
    CountDownLatch toldToAbort = new CountDownLatch(1);
    CountDownLatch ended = new CountDownLatch(1);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  if (ended.getCount() > 0
                      && Uninterruptibles.awaitUninterruptibly(toldToAbort, ABORT_PATIENCE)
                      && !Uninterruptibles.awaitUninterruptibly(ended, CLEAN_UP_PATIENCE)) {
                    LOG.warn("The clean-up did not end in time, so uploads may be left");
                  }
                }));
    Server.Handler routes = routes(coordinator, pod.token, toldToAbort::countDown);
    Server server = new Server(new InetSocketAddress(PodContract.COORDINATOR_PORT), routes);
    try (server) {
      Files.write(
          TERMINATION_LOG,
          TerminationMessage.of(coordinator.run(pod.agents("", coordinator::nodes))));
      coordinator.awaitFarewells(FAREWELL_PATIENCE);
    } finally {
      ended.countDown();
    }
    System.exit(0);
  }

  /** Answers the operator and the workers, if they bear the job's token. */
  static Server.Handler routes(JobHost coordinator, String token, Runnable onAbort) {
    return exchange -> {
      exchange.requireToken(token);
      if (exchange.path().equals(SyncRequest.PATH)) {
        SyncRequest request = exchange.json(SyncRequest.class);
        if (request.abort()) {
          onAbort.run();
        }
        exchange.reply(coordinator.sync(request));
      } else {
        coordinator.serve(exchange);
      }
    };
  }
}
