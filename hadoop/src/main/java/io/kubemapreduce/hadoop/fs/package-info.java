/** Hadoop's file systems, on the engine's storage. */
@NullMarked
package io.kubemapreduce.hadoop.fs;

import org.jspecify.annotations.NullMarked;
