/**
 * Makes one JVM look like the many that YARN starts. An attempt gets its own classes, environment,
 * shutdown hooks and native libraries, and Hadoop forgets it when it ends.
 */
@NullMarked
package io.kubemapreduce.hadoop.isolation;

import org.jspecify.annotations.NullMarked;
