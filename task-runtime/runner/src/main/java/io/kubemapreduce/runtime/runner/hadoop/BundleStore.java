package io.kubemapreduce.runtime.runner.hadoop;

import static com.google.common.base.Preconditions.checkArgument;

import io.kubemapreduce.runtime.storage.scratch.Scratch;
import io.kubemapreduce.runtime.transport.Exchange;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Keeps the bundle of the running stage for its workers, and that of the next until it starts. */
final class BundleStore {
  private final Scratch scratch;
  private @Nullable Path next;
  private @Nullable Path current;

  BundleStore(Scratch scratch) {
    this.scratch = scratch;
  }

  void receive(Exchange exchange) throws IOException {
    Path file = scratch.newPath("bundle");
    Files.copy(exchange.body(), file);
    synchronized (this) {
      next = file;
    }
    exchange.reply(true);
  }

  /** Makes the bundle that was received last the one to send. */
  synchronized void advance() throws IOException {
    checkArgument(next != null, "a stage needs its bundle");
    if (current != null) {
      Files.delete(current);
    }
    current = next;
    next = null;
  }

  void send(Exchange exchange) throws IOException {
    try (FileChannel zip = open();
        OutputStream out = exchange.replyWithBytes(zip.size())) {
      Channels.newInputStream(zip).transferTo(out);
    }
  }

  private synchronized FileChannel open() throws IOException {
    if (current == null) {
      throw new IOException("the driver has submitted nothing yet");
    }
    return FileChannel.open(current);
  }
}
