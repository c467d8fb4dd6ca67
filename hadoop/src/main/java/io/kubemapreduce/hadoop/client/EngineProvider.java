package io.kubemapreduce.hadoop.client;

import java.io.IOException;
import java.net.InetSocketAddress;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's client finds this through {@link java.util.ServiceLoader}, and submits its jobs to the
 * engine.
 */
public final class EngineProvider extends ClientProtocolProvider {
  /** Hadoop makes providers by reflection, so this is the only way in. */
  private static volatile @Nullable Tracker tracker;

  public static void use(Tracker given) {
    tracker = given;
  }

  @Override
  public @Nullable ClientProtocol create(Configuration settings) throws IOException {
    Tracker taking = tracker;
    if (taking != null) {
      taking.stageOn(FileSystem.get(settings));
    }
    return taking;
  }

  @Override
  public @Nullable ClientProtocol create(InetSocketAddress address, Configuration settings)
      throws IOException {
    return create(settings);
  }

  @Override
  public void close(ClientProtocol client) {}
}
