package io.kubemapreduce.runtime.transport;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves requests, each on a thread of its own, and turns exceptions into statuses. */
public final class Server implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);
  private static final int BACKLOG = 4096;

  /** Answers a request. */
  @FunctionalInterface
  public interface Handler {
    void handle(Exchange exchange) throws IOException;
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.daemons("http"));

  public Server(InetSocketAddress address, Handler handler) throws IOException {
    // Without it, each small answer waits 40 ms for a delayed acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(address, BACKLOG);
    server.setExecutor(threads);
    server.createContext("/", http -> serve(http, handler));
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private static void serve(HttpExchange http, Handler handler) throws IOException {
    Exchange exchange = new Exchange(http);
    try {
      handler.handle(exchange);
    } catch (HttpFailure e) {
      exchange.refuse(e.status(), Causes.describe(e));
    } catch (FatalException e) {
      exchange.refuse(HttpFailure.FATAL, Causes.describe(e));
    } catch (IllegalArgumentException e) {
      exchange.refuse(HttpFailure.BAD_REQUEST, Causes.describe(e));
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e; // The server is closing, and has dropped the connection.
      }
      LOG.warn("Could not answer {}: {}", exchange.path(), Causes.describe(e));
      exchange.refuse(503, Causes.describe(e));
    } catch (RuntimeException e) {
      LOG.error("Could not answer {}", exchange.path(), e);
      exchange.refuse(500, e.toString());
    }
    http.close();
  }
}
