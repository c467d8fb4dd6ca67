/**
 * Programs that bring a driver of their own, as Hadoop's do. The driver submits one stage after
 * another, and each runs as a job does.
 */
@NullMarked
package io.kubemapreduce.runtime.stage;

import org.jspecify.annotations.NullMarked;
