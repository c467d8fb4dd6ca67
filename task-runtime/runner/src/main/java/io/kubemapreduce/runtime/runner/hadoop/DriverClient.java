package io.kubemapreduce.runtime.runner.hadoop;

import io.kubemapreduce.runtime.model.concurrent.Backoff;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.protocol.DriverApi;
import io.kubemapreduce.runtime.transport.Client;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A driver's coordinator in another pod, for the driver and for the workers of its stages. */
public final class DriverClient implements SubmissionRunner.Link {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  private final Client client;
  private final String address;

  /** Takes the coordinator's {@code host:port}. */
  public DriverClient(Client client, String address) {
    this.client = client;
    this.address = address;
  }

  @Override
  public Closeable publish(String program, Path bundle) throws IOException {
    Path zip = bundle.resolveSibling(bundle.getFileName() + ".zip");
    Bundles.pack(bundle, zip);
    Backoff.retry(
        TIMEOUT,
        () -> {
          client.upload(address + DriverApi.PUT_BUNDLE + program, zip);
          return zip;
        });
    return () -> Files.delete(zip);
  }

  @Override
  public DriverApi.Status call(DriverApi.Call call) throws IOException {
    return call(DriverApi.SUBMIT, call, DriverApi.Status.class);
  }

  @Override
  public boolean mayRestart() {
    return true;
  }

  @Override
  public List<Location> earlierOutputs() throws IOException {
    return List.of(call(DriverApi.EARLIER_OUTPUTS, Map.of(), Location[].class));
  }

  public void reportExit(DriverApi.Exit exit) throws IOException {
    call(DriverApi.EXITED, exit, Boolean.class);
  }

  /** Unpacks a program's bundle into a new directory. */
  public void fetchBundle(String program, Path bundle) throws IOException {
    try (InputStream zip = client.stream(address + DriverApi.GET_BUNDLE, program)) {
      Bundles.unpack(zip, bundle);
    }
  }

  private <T> T call(String path, Object request, Class<T> answerType) throws IOException {
    return Backoff.retry(TIMEOUT, () -> client.call(address + path, request, answerType));
  }
}
