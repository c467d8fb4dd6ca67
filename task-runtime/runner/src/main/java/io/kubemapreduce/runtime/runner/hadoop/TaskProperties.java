package io.kubemapreduce.runtime.runner.hadoop;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * System properties that give each attempt, with the threads that it starts, a set of its own. An
 * attempt sees neither what the driver sets nor what other attempts do.
 */
@SuppressWarnings({"serial", "UnsynchronizedOverridesSynchronized"}) // Each set has its own lock.
public final class TaskProperties extends Properties {
  private static final Properties PROCESS = System.getProperties();
  private static final Properties INITIAL = (Properties) PROCESS.clone();

  /** A thread that outlives its attempt, as a pool's does, goes back to the process's set. */
  private static final ThreadLocal<AtomicReference<Properties>> VISIBLE =
      new InheritableThreadLocal<>() {
        @Override
        protected AtomicReference<Properties> initialValue() {
          return new AtomicReference<>(PROCESS);
        }
      };

  private static final TaskProperties INSTANCE = new TaskProperties();

  private TaskProperties() {
    super.putAll(PROCESS);
  }

  /**
   * Attempts start from the properties as they are at the first call, which precedes any driver.
   */
  static void install() {
    System.setProperties(INSTANCE);
  }

  /** Gives this thread the initial properties and some more, until the result is closed. */
  public static Closeable enter(Map<String, String> added, Path temporaryFolder)
      throws IOException {
    // File reads java.io.tmpdir on its first use, for good, and must not take an attempt's.
    Files.delete(File.createTempFile("first", null, temporaryFolder.toFile()).toPath());
    Properties own = (Properties) INITIAL.clone();
    own.putAll(added);
    own.setProperty("java.io.tmpdir", temporaryFolder.toString());
    AtomicReference<Properties> visible = new AtomicReference<>(own);
    VISIBLE.set(visible);
    return () -> visible.set(PROCESS);
  }

  @Override
  public @Nullable String getProperty(String name) {
    return visible().getProperty(name);
  }

  @Override
  public @Nullable Object get(Object name) {
    return visible().get(name);
  }

  @Override
  public Object getOrDefault(Object name, Object otherwise) {
    return visible().getOrDefault(name, otherwise);
  }

  @Override
  public boolean containsKey(Object name) {
    return visible().containsKey(name);
  }

  @Override
  public @Nullable Object put(Object name, Object value) {
    return visible().put(name, value);
  }

  @Override
  public @Nullable Object putIfAbsent(Object name, Object value) {
    return visible().putIfAbsent(name, value);
  }

  @Override
  public void putAll(Map<?, ?> more) {
    visible().putAll(more);
  }

  @Override
  public @Nullable Object remove(Object name) {
    return visible().remove(name);
  }

  @Override
  public int size() {
    return visible().size();
  }

  @Override
  public Enumeration<Object> keys() {
    return visible().keys();
  }

  @Override
  public Set<Object> keySet() {
    return visible().keySet();
  }

  @Override
  public Set<Map.Entry<Object, Object>> entrySet() {
    return visible().entrySet();
  }

  @Override
  public void forEach(BiConsumer<Object, Object> action) {
    visible().forEach(action);
  }

  @Override
  public Object clone() {
    return visible().clone();
  }

  private static Properties visible() {
    return requireNonNull(VISIBLE.get().get());
  }
}
