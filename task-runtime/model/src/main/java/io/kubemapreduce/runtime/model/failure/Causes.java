package io.kubemapreduce.runtime.model.failure;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Puts exceptions into words. */
public final class Causes {
  private Causes() {}

  /** Returns what went wrong, without the name of a Java class where the message is enough. */
  public static String describe(Throwable failure) {
    String message = failure.getMessage();
    if (failure instanceof AccessDeniedException) {
      return message + ": permission denied";
    }
    if (failure instanceof NoSuchFileException) {
      return message + ": no such file";
    }
    if (failure instanceof FileAlreadyExistsException) {
      return message + ": a file is in the way";
    }
    return message != null ? message : failure.toString();
  }
}
