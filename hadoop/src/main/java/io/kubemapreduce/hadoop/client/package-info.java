/**
 * The driver's side: takes the jobs that Hadoop's client submits, and sends them to the
 * coordinator.
 */
@NullMarked
package io.kubemapreduce.hadoop.client;

import org.jspecify.annotations.NullMarked;
