/** Runs a job in this process, with threads in the place of pods. */
@NullMarked
package io.kubemapreduce.runtime.runner.local;

import org.jspecify.annotations.NullMarked;
