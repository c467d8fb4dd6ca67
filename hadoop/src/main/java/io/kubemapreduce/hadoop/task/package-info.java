/** The worker's side: runs Hadoop's mappers and reducers around the engine's sort. */
@NullMarked
package io.kubemapreduce.hadoop.task;

import org.jspecify.annotations.NullMarked;
