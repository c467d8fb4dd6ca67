/** The driver's side: takes the jobs that Hadoop's client submits, and makes stages of them. */
@NullMarked
package io.kubemapreduce.hadoop.client;

import org.jspecify.annotations.NullMarked;
