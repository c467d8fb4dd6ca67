/** The server on each node that keeps map output and serves datasets, and its client. */
@NullMarked
package io.kubemapreduce.runtime.agent;

import org.jspecify.annotations.NullMarked;
