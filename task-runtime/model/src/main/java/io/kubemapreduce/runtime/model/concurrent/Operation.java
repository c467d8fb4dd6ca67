package io.kubemapreduce.runtime.model.concurrent;

import java.io.IOException;

/** Work that gives a result, or fails for want of a disk or a network. */
@FunctionalInterface
public interface Operation<T> {
  T run() throws IOException;
}
