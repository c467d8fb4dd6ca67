/** Threads, waits and retries for code that does I/O. */
@NullMarked
package io.kubemapreduce.runtime.model.concurrent;

import org.jspecify.annotations.NullMarked;
