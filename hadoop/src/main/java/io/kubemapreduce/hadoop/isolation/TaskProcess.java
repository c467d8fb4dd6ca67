package io.kubemapreduce.hadoop.isolation;

import io.kubemapreduce.runtime.model.failure.ProgramException;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Stands for the process that an attempt has to itself on YARN. Closing it is that one's end. */
public final class TaskProcess implements ProcessView, Closeable {
  private final Map<String, String> environment;
  private final Path temporaryFolder;
  private final @Nullable File childDirectory;
  private final Set<Process> children = ConcurrentHashMap.newKeySet();
  private final Set<Thread> hooks = ConcurrentHashMap.newKeySet();
  private final Map<File, File> nativeCopies = new ConcurrentHashMap<>();
  private volatile @Nullable ProgramException exit;

  public TaskProcess(
      Map<String, String> variables, Path temporaryFolder, @Nullable File childDirectory) {
    Map<String, String> all = new HashMap<>(System.getenv());
    all.putAll(variables);
    environment = Collections.unmodifiableMap(all);
    this.temporaryFolder = temporaryFolder;
    this.childDirectory = childDirectory;
  }

  @Override
  public Map<String, String> environment() {
    return environment;
  }

  @Override
  public @Nullable File childDirectory() {
    return childDirectory;
  }

  @Override
  public void adopt(Process child) {
    children.removeIf(other -> !other.isAlive());
    children.add(child);
  }

  /** On YARN this fails the attempt, whatever the status. */
  @Override
  public void exit(int status) {
    exit = new ProgramException("it called System.exit(" + status + ")");
    requireAlive();
  }

  /** Throws if the program has exited, and then caught the exception that stands for that. */
  public void requireAlive() {
    if (exit != null) {
      throw exit;
    }
  }

  @Override
  public void addShutdownHook(Thread hook) {
    hooks.add(hook);
  }

  @Override
  public boolean removeShutdownHook(Thread hook) {
    return hooks.remove(hook);
  }

  /** Returns a copy, since the JVM lets only one class loader have each file. */
  @Override
  public File nativeLibrary(File file) {
    return file.isFile() && !file.toPath().startsWith(temporaryFolder)
        ? nativeCopies.computeIfAbsent(file, this::copy)
        : file;
  }

  @Override
  public void close() throws InterruptedIOException {
    hooks.forEach(Thread::start);
    try {
      for (Thread hook : hooks) {
        hook.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped while the task's shutdown hooks ran");
    } finally {
      for (Process child : children) {
        if (child.isAlive()) {
          child.descendants().forEach(ProcessHandle::destroyForcibly);
          child.destroyForcibly();
        }
      }
    }
  }

  private File copy(File library) {
    try {
      Path folder = Files.createTempDirectory(temporaryFolder, "native");
      return Files.copy(library.toPath(), folder.resolve(library.getName())).toFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
