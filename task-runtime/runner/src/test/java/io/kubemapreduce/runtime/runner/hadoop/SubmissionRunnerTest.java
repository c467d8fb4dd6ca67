package io.kubemapreduce.runtime.runner.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.counter.CounterValues;
import io.kubemapreduce.runtime.model.protocol.DriverApi;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.transport.Client;
import io.kubemapreduce.runtime.transport.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SubmissionRunnerTest {
  @Test
  void anInterruptInTheMiddleOfARequestStopsTheSubmission(@TempDir Path directory)
      throws IOException {
    Thread driver = Thread.currentThread();
    AtomicBoolean wasInterrupted = new AtomicBoolean();
    Server.Handler coordinator =
        exchange -> {
          if (exchange.path().equals(DriverApi.PUT_BUNDLE + "abc")) {
            exchange.reply(exchange.body().readAllBytes().length);
            return;
          }
          boolean stop = exchange.json(DriverApi.Call.class).stop();
          if (!wasInterrupted.getAndSet(true)) {
            driver.interrupt();
          }
          exchange.reply(
              stop
                  ? new DriverApi.Status(Progress.of(Phase.FAILED, "stopped"), CounterValues.NONE)
                  : DriverApi.Status.NEW);
        };
    Path bundle = Files.createDirectory(directory.resolve("bundle"));
    Files.writeString(bundle.resolve("job.xml"), "");

    try (Server server =
        new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), coordinator)) {
      DriverApi.Status end =
          new SubmissionRunner(new DriverClient(new Client("token"), "127.0.0.1:" + server.port()))
              .run(
                  new DriverApi.Submission("job", "abc", List.of(), 1, 1, false, null),
                  bundle,
                  status -> {});

      assertThat(end.progress().message()).isEqualTo("stopped");
    }
  }
}
