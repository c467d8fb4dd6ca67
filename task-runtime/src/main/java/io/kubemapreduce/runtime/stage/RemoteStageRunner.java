package io.kubemapreduce.runtime.stage;

import io.kubemapreduce.crds.sync.Progress;
import io.kubemapreduce.runtime.http.Client;
import io.kubemapreduce.runtime.task.Backoff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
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
  public synchronized Progress run(Stage stage, Path bundle, Consumer<Progress> listener)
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
    Progress progress = ask(new StageApi.Submission(++number, stage, false));
    boolean stop = false;
    while (!progress.phase().hasEnded()) {
      listener.accept(progress);
      stop |= Thread.interrupted();
      progress = ask(new StageApi.Submission(number, null, stop));
    }
    return progress;
  }

  private Progress ask(StageApi.Submission submission) throws IOException {
    return Backoff.retry(
        PATIENCE, () -> client.call(url + StageApi.RUN, submission, Progress.class));
  }
}
