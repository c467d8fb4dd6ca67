/** The coordinator's shell: threads, the clock, and talk with workers and the operator. */
@NullMarked
package io.kubemapreduce.runtime.coordinator;

import org.jspecify.annotations.NullMarked;
