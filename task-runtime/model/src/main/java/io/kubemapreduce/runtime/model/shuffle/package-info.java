/** The part of a task's output that another task reads. */
@NullMarked
package io.kubemapreduce.runtime.model.shuffle;

import org.jspecify.annotations.NullMarked;
