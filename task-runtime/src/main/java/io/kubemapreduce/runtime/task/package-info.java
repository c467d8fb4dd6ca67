/** The words that all parts of the engine share: ids, counters and kinds of failure. */
@NullMarked
package io.kubemapreduce.runtime.task;

import org.jspecify.annotations.NullMarked;
