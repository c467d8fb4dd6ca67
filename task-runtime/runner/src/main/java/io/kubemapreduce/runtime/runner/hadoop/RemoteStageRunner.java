package io.kubemapreduce.runtime.runner.hadoop;

import io.kubemapreduce.runtime.model.concurrent.Backoff;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.transport.Client;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Has a driver pod's coordinator run its stages. */
public final class RemoteStageRunner implements StageRunner {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Client client;
  private final String url;
  private int number;

  /** Takes the coordinator's {@code host:port}. */
  public RemoteStageRunner(Client client, String address) {
    this.client = client;
    url = "http://" + address;
  }

  @Override
  public synchronized Progress run(HadoopSubmission stage, Path bundle, Consumer<Progress> listener)
      throws IOException {
    // An interrupt would break off a request, and the coordinator would never hear of it.
    AtomicBoolean stop = new AtomicBoolean();
    int own = ++number;
    Future<Progress> end = Threads.start("stage", () -> follow(own, stage, bundle, listener, stop));
    try {
      return Threads.await(end);
    } catch (InterruptedIOException stopped) {
      Thread.interrupted();
      stop.set(true);
      return Threads.await(end);
    }
  }

  private Progress follow(
      int own, HadoopSubmission stage, Path bundle, Consumer<Progress> listener, AtomicBoolean stop)
      throws IOException {
    Path zip = bundle.resolveSibling(bundle.getFileName() + ".zip");
    Bundles.pack(bundle, zip);
    Backoff.retry(
        PATIENCE,
        () -> {
          client.upload(url + StageApi.PUT_BUNDLE, zip);
          return zip;
        });
    Files.delete(zip);
    Progress progress = ask(new StageApi.Submission(own, stage, false));
    while (!progress.phase().hasEnded()) {
      listener.accept(progress);
      progress = ask(new StageApi.Submission(own, null, stop.get()));
    }
    return progress;
  }

  private Progress ask(StageApi.Submission submission) throws IOException {
    return Backoff.retry(
        PATIENCE, () -> client.call(url + StageApi.RUN, submission, Progress.class));
  }
}
