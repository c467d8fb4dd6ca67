/** The kinds of failure, told apart by type. */
@NullMarked
package io.kubemapreduce.runtime.model.failure;

import org.jspecify.annotations.NullMarked;
