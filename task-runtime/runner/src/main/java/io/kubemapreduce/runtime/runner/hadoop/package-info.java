/** Starts a Hadoop program's driver, and loads the jobs that it submits. */
@NullMarked
package io.kubemapreduce.runtime.runner.hadoop;

import org.jspecify.annotations.NullMarked;
