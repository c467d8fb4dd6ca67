/** The server on each node that keeps map output, caches S3 blocks and serves datasets. */
@NullMarked
package io.kubemapreduce.runtime.agent;

import org.jspecify.annotations.NullMarked;
