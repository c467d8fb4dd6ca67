/** The objects that a job owns, each built by a function with no I/O. */
@NullMarked
package io.kubemapreduce.operator.pod;

import org.jspecify.annotations.NullMarked;
